import re
from shutil import which
from subprocess import run

import pytest
from PySide6.QtGui import QImage, QPainter

from nnsim.gui.teaching.worksheets.lettering import DOTS, Lettering
from nnsim.gui.teaching.worksheets.pages import pages_of, paint, pdf
from nnsim.teaching.worksheets.blocks import MARGIN
from nnsim.teaching.worksheets.compose import Exercise, Question, compose
from nnsim.teaching.worksheets.options import PAPERS, Style
from nnsim.teaching.worksheets.saving import save
from nnsim.teaching.worksheets.writing import maths
from tests.documents import example, gate
from tests.teaching.worksheets.reading import answers


def page_count(content):
    return len(re.findall(rb"/Type /Page\b", content))


def previewed(me):
    return me.find("worksheet_preview").booklet


def type_number(me, name, text):
    me.find(name).setFocus()
    me.press("Ctrl+A")
    me.type(text)


def test_a_teacher_previews_and_saves_a_class_set(me):
    me.start_from(gate())
    me.pick("File", "Make a worksheet")
    assert answers(previewed(me).copies[0])["z"] == [""] * 8
    type_number(me, "worksheet_variants", "12")
    type_number(me, "worksheet_steps", "3")
    me.choose("worksheet_preset", "Mitchell")
    me.tab("Answer &key")
    first = previewed(me).copies[0]
    assert (first.label, len(answers(first)["net"])) == ("Variant 1", 3)
    assert set(answers(first)["o"]) <= {"1", "−1"}
    me.answer("Save with its key…")
    me.reply(me.folder / "class.pdf")
    assert me.dialog is None
    assert page_count((me.folder / "class.pdf").read_bytes()) == 12
    assert page_count((me.folder / "class-key.pdf").read_bytes()) >= 12


def test_a_refusal_is_explained_and_nothing_can_be_saved(me):
    me.open_example("XOR wired by hand")
    me.pick("File", "Make a worksheet")
    me.choose("worksheet_task", "Steps of training")
    assert "needs a slope" in me.find("worksheet_remark").text()
    assert previewed(me) is None
    me.choose("worksheet_task", "The forward pass")
    assert "ŷ" in answers(previewed(me).copies[0])


def test_an_earlier_key_is_not_replaced_unasked(me):
    me.open_example("Four units by hand")
    (key := me.folder / "recall-key.tex").write_text("mine")
    me.pick("File", "Make a worksheet")
    me.answer("Save with its key…")
    me.reply(me.folder / "recall.tex")
    assert (me.dialog.text(), key.read_text()) == ("Replace recall-key.tex?", "mine")
    me.answer("Yes")
    assert "Hopfield" in key.read_text("utf-8")


@pytest.mark.parametrize("paper", PAPERS)
def test_all_ink_is_grey_and_within_the_margins(qapp, paper):
    long = Question("word " * 900 + "w" * 300, 1, "answer " * 500, 30)
    titles = ["Three classes", "Running parity", "Too many memories", "Fitting a line"]
    chosen = [Exercise("id " * 60, example(title), questions=[long]) for title in titles]
    sheets = compose([*chosen, Exercise("", gate(), steps=40)], Style(paper=paper, title="T " * 90))
    width, height = map(int, PAPERS[paper])
    for page in [*pages_of(sheets.sheet), *pages_of(sheets.key)]:
        image = QImage(width, height, QImage.Format.Format_RGB32)
        image.fill("white")
        with QPainter(image) as painter:
            painter.scale(1 / DOTS, 1 / DOTS)
            paint(painter, page)
        assert image.allGray()
        blank, edge = image.copy(), int(MARGIN) - 2
        blank.fill("white")
        assert image != blank
        with QPainter(image) as painter:
            painter.fillRect(edge, edge, width - 2 * edge + 1, height - 2 * edge, "white")
            painter.fillRect(edge, height - 43, width - 2 * edge + 1, 14, "white")
        assert image == blank


def test_two_sided_copies_never_share_a_sheet(qapp):
    chosen = [Exercise(name, gate()) for name in "abc"]
    counts = [page_count(pdf(compose(chosen, Style(two_sided=x)).sheet)) for x in (False, True)]
    assert counts == [3, 6]


@pytest.mark.skipif(not all(map(which, ("pdftotext", "pdflatex"))), reason="needs TeX and Poppler")
@pytest.mark.parametrize("name", ["a.pdf", "a.tex"])
def test_no_page_break_parts_a_task_from_its_table(qapp, tmp_path, name):
    table = Question("Which row?\n\n| left | right |\n|-|-|\n| 1 | 2 |")
    chosen = []
    for lines in range(4, 40, 2):
        reading = ["Read this.\n\n" * lines]
        chosen.append(Exercise(f"{lines} a", gate(), "Predict it.", steps=4, reading=reading))
        chosen.append(Exercise(f"{lines} b", questions=[table], reading=[*reading, "Too."]))
    save(compose(chosen), tmp_path / name, pdf)
    if name == "a.tex":
        run(["pdflatex", "-interaction=batchmode", name], cwd=tmp_path, check=True)
    text = run(["pdftotext", "a.pdf", "-"], cwd=tmp_path, check=True, capture_output=True).stdout
    pages = text.split(b"\f")
    for task, cell in ((b"Predict it", b"Complete the trace"), (b"Which row", b"right\n")):
        assert [cell in page for page in pages if task in page] == [True] * 18


@pytest.mark.parametrize("index", ["₁", "₂₁", "₂,₁,₃", "₁₂,₁,₃,₃"])
def test_a_superscript_stands_over_the_start_of_an_index(qapp, index):
    both, *alone = (Lettering(maths(f"w{x} = 1"), 10).width for x in (f"{index}⁽¹⁾", index, "⁽¹⁾"))
    assert both == pytest.approx(max(alone), abs=0.8)
