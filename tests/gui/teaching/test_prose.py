"""Formulas, pictures, pointing phrases and glossary words, on screen and on paper."""

import shutil
import subprocess

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QAccessible, QColor, QHelpEvent, QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QToolTip

from nnsim.gui.appearance import looks, theme
from nnsim.gui.teaching.prose import Prose, ScrollingColumn
from nnsim.gui.teaching.typeset.pictures import as_pillow, embed_picture
from nnsim.gui.teaching.worksheets.pages import pdf, rasterise
from nnsim.project.file.reader import read_work
from nnsim.project.file.writer import write_work
from nnsim.teaching.handout import student_copy
from nnsim.teaching.worksheets.blocks import Equation, Illustration
from nnsim.teaching.worksheets.compose import Exercise, compose
from nnsim.teaching.worksheets.from_lab import exercises
from nnsim.teaching.worksheets.saving import save
from nnsim.text.embedded import commands
from nnsim.text.embedded.pictures import MOST_CHARACTERS, picture
from tests.gui.student import LEFT, settle
from tests.project.lessons.helpers import lab

BAR = '<svg viewBox="0 0 900 90"><rect y="30" width="900" height="30" fill="{}"/></svg>'
PICTURES = {"ink": BAR.format("currentColor"), "red": BAR.format("red")}


@pytest.fixture
def prose(qtbot):
    theme.apply(QApplication.instance())
    qtbot.addWidget(column := ScrollingColumn())
    column.add(widget := Prose("Text"))
    column.column.addStretch()
    column.resize(396, 600)
    column.show()
    column.activateWindow()
    look = theme.look
    yield widget
    looks.change(look)


def seen(prose, markdown):
    """The pixels, by row and column."""
    prose.present(markdown, PICTURES)
    settle()
    settle()
    image = prose.window().grab(prose.geometry()).toImage()
    return np.asarray(as_pillow(image)).astype(int)


def inked(prose, markdown):
    """The rows and the columns that have ink."""
    return np.nonzero(abs(seen(prose, markdown) - theme.PAPER.getRgb()[:3]).max(axis=2) > 90)


def at(prose, words):
    cursor = prose.document().find(words)
    cursor.setPosition(cursor.selectionStart() + 2)
    return prose.cursorRect(cursor).center()


@pytest.mark.parametrize("look", [theme.Look(), theme.Look(dark=True, zoom=2)])
def test_a_formula_is_as_large_as_the_words_and_on_their_baseline(prose, look):
    looks.change(look)
    (words, _), (formula, _) = inked(prose, "xxx"), inked(prose, "$xxx$")
    assert abs(words.max() - formula.max()) <= 1 and abs(words.min() - formula.min()) <= 1


def test_a_point_is_not_broken_over_two_lines(prose):
    for count in range(30, 100, 2):
        seen(prose, "i" * count + " (15, −7, 0.5)")
        assert at(prose, "(15").y() == at(prose, "0.5)").y(), count


def test_a_display_formula_is_centred_and_wraps_when_it_is_long(prose):
    rows, columns = inked(prose, "$$a = b$$")
    assert abs((columns.min() + columns.max()) / 2 - prose.width() / 2) < 3
    long_rows, columns = inked(prose, f"$${' = '.join(['a + b'] * 12)}$$")
    assert np.ptp(long_rows) > 2 * np.ptp(rows) and columns.max() < prose.width() - 1


def test_a_formula_is_copied_as_its_source_and_read_aloud_as_it_is_spelt(prose):
    seen(prose, r"So ($\frac{a}{b}$), and ![a bar](ink)")
    prose.setFocus()
    for key in (Qt.Key.Key_A, Qt.Key.Key_C):
        QTest.keyClick(prose, key, Qt.KeyboardModifier.ControlModifier)
    assert QApplication.clipboard().text() == r"So ($\frac{a}{b}$), and a bar"
    QApplication.clipboard().clear()
    spoken = QAccessible.queryAccessibleInterface(prose).text(QAccessible.Text.Description)
    assert spoken == "So (a/b), and a bar"


def test_a_bad_formula_or_picture_shows_as_its_source_with_the_reason(prose):
    prose.present(r"$\oops <b>$ ![a net](net)", {"net": "<svg"})
    text = prose.toPlainText()
    assert r"$\oops <b>$ (A formula cannot use \oops." in text
    assert "![a net](net) (The SVG is damaged" in text


def test_formulas_past_the_limit_stay_as_source(prose):
    prose.present("$x$ " * 302)
    assert prose.toPlainText().count("too many formulas") == 2


def test_a_wide_picture_fits_and_is_legible_in_the_dark(prose):
    looks.change(theme.Look(dark=True))
    for name, bar, backing in (("ink", theme.INK, theme.PAPER), ("red", "#ff0000", "#ffffff")):
        shown = seen(prose, f"![a bar]({name})")
        found = ["#{:02x}{:02x}{:02x}".format(*shown[row, -3]) for row in (19, 4)]
        assert found == [QColor(x).name() for x in (bar, backing)] and prose.height() < 48


def test_a_table_with_long_cells_fits_and_one_with_very_many_columns_scrolls(prose):
    seen(prose, f"|$x$|b|\n|-|-:|\n|$$1$$|{'word ' * 40}|")
    assert not prose.horizontalScrollBar().isVisible()
    seen(prose, "|a" * 14 + "\n" + "|-" * 14 + "\n" + "|0.1234" * 14)
    assert prose.horizontalScrollBar().isVisible() and prose.verticalScrollBar().maximum() == 0


def test_a_phrase_points_under_the_mouse_or_the_focus_and_is_picked(prose):
    seen(prose, "Take [this point](show:point/0.5,-1) and more words.")
    said = []
    prose.pointed.connect(said.append)
    prose.picked.connect(lambda address: said.append(f"picked {address}"))
    for words in ("this", "more", "this"):
        QTest.mouseMove(prose.viewport(), at(prose, words))
    QTest.mouseClick(prose.viewport(), LEFT, pos=at(prose, "this"))
    QTest.mouseMove(prose.window(), QPoint(200, 500))
    assert said == ["point/0.5,-1", "", "point/0.5,-1", "picked point/0.5,-1", ""]
    said.clear()
    seen(prose, "Take [a layer](show:layer/1).")
    prose.setFocus()
    QTest.keyClick(prose, Qt.Key.Key_Tab)
    QTest.keyClick(prose, Qt.Key.Key_Return)
    prose.clearFocus()
    assert said == ["layer/1", "picked layer/1", ""]


def test_a_glossary_word_explains_itself_but_not_in_code_or_a_pointing_phrase(prose):
    seen(prose, "`stride` [dropout](show:layer/1) and two epochs pass")
    tips = []
    for words in ("stride", "dropout", "epochs"):
        place = at(prose, words)
        event = QHelpEvent(QEvent.Type.ToolTip, place, prose.mapToGlobal(place))
        QApplication.sendEvent(prose.viewport(), event)
        tips.append(QToolTip.text())
    QToolTip.hideText()
    assert tips[:2] == ["", ""] and "One pass through all the training samples" in tips[2]


def test_a_pasted_photograph_is_shrunk_to_within_the_limits(qapp):
    noise = np.random.default_rng(0).integers(0, 256, (2000, 3000, 3), np.uint8)
    text = embed_picture(QImage(noise.data, 3000, 2000, QImage.Format.Format_RGB888))
    _, width, height = picture(text)
    assert len(text) <= MOST_CHARACTERS and width / height == pytest.approx(1.5, abs=0.01)


def illustrated():
    task = {
        "reading": ["See [the link](show:weight/1/1/1).\n\n![a bar](red)"],
        "text": "$$z = wx$$ (Net input)",
        "checks": [{"check": "choice", "options": ["$x^2$", "$5"], "value": 1}],
    }
    return lab(parts=[{"tasks": [task]}], pictures=PICTURES)


def test_pictures_survive_handing_out_and_saving_and_are_printed(tmp_path):
    write_work(student_copy(illustrated(), "ada"), tmp_path / "a.nnsim")
    assert read_work(tmp_path / "a.nnsim").lesson.pictures == PICTURES
    blocks = compose(exercises(illustrated(), [])).sheet.copies[0].blocks
    assert Illustration(picture(PICTURES["red"]), "a bar") in blocks
    assert Equation("z = wx", "Net input") in blocks
    spans = [span for block in blocks for span in getattr(block, "text", ())]
    assert [span.text for span in spans if span.formula] == ["x^2"]
    assert "See the link." in "".join(span.text for span in spans)


def pdflatex(folder):
    command = ["pdflatex", "-interaction=nonstopmode", "-no-shell-escape", "a.tex"]
    done = subprocess.run(command, cwd=folder, capture_output=True)
    assert done.returncode == 0, done.stdout[-2000:]


needs_tex = pytest.mark.skipif(
    not (shutil.which("pdflatex") and shutil.which("pdftoppm")), reason="there is no TeX here"
)


@needs_tex
@pytest.mark.parametrize("name", ["a.pdf", "a.tex"])
def test_a_picture_is_on_the_printed_page(qapp, tmp_path, name):
    save(compose(exercises(illustrated(), [])), tmp_path / name, pdf, rasterise)
    if name == "a.tex":
        pdflatex(tmp_path)
    subprocess.run(["pdftoppm", "-r", "72", "-singlefile", "a.pdf", "a"], cwd=tmp_path, check=True)
    page = np.asarray(as_pillow(QImage(str(tmp_path / "a.ppm"))))
    red = (abs(page - np.array([255, 0, 0])) < 5).all(axis=2)
    assert red.sum() == pytest.approx(440 * 44 / 3, rel=0.15)


@needs_tex
def test_every_allowed_command_compiles_and_no_other_gets_into_the_latex(tmp_path):
    arguments = dict.fromkeys(commands.SYMBOLS - commands.STYLES, 0)
    arguments |= commands.ARGUMENTS | dict.fromkeys(commands.WORDS, 1)
    good = [f"x{command} {'{y}' * count}_1 z" for command, count in arguments.items()]
    good += [f"{command}( x" for command in commands.SIZES | commands.STYLES]
    good += [f"x{typed} {{y}}" for typed in commands.SPELLINGS if "\n" not in typed]
    good += [rf"\left{each} x \right{each}" for each in commands.DELIMITERS]
    good += [r"\begin{aligned}[a]&=b\\[2pt]*&c\end{aligned}", r"a\\ [b]", r"\text{^^5c_%#η}"]
    bad = [r"\input{a}", r"\text{\write1{a}}", r"\def\a{}", "^^5cinput", r"\catcode1=1"]
    pages = ["\n\n".join(f"${x}$" for x in good[k::2]) for k in (0, 1)]
    exercise = Exercise(reading=pages, instructions="\n\n".join(f"${x}$" for x in bad))
    save(compose([exercise]), tmp_path / "a.tex", pdf)
    source = (tmp_path / "a.tex").read_text("utf-8")
    assert source.count(r"\(") == len(good)
    assert not any(x in source for x in (r"\input", r"\write", r"\def", "^^", r"\catcode"))
    pdflatex(tmp_path)
