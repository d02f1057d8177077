"""A spoilt formula or picture is drawn, or shown as typed with the reason. Its page goes on."""

import base64

import pytest
from PySide6.QtWidgets import QApplication

from nnsim import NnsimError
from nnsim.gui.appearance import theme
from nnsim.gui.teaching.prose import Prose
from nnsim.gui.teaching.typeset.pictures import rastered
from nnsim.gui.teaching.worksheets.pages import pdf, rasterise
from nnsim.teaching.worksheets.compose import Exercise, compose
from nnsim.teaching.worksheets.latex import LatexSource
from nnsim.teaching.worksheets.markdown import markdown_blocks
from nnsim.teaching.worksheets.web_page import as_html
from nnsim.text.embedded import commands
from nnsim.text.embedded.formulas import typeset
from nnsim.text.embedded.pictures import picture

from . import damage, originals
from .trying import assert_clear, each_round, try_seeds

FORMULAS = [
    r"z = \sum_{i=1}^{n} w_i x_i + b",
    r"\frac{\partial E}{\partial w} = -\eta\,(y - \hat y)\,f'(z)",
    r"\left\| x - w \right\|^2 \le \sqrt[3]{2}",
    r"\begin{bmatrix} 1 & -2 \\ \alpha & 0.5 \end{bmatrix}",
    r"\begin{cases} 1 & \text{if } z > 0 \\ 0 & \text{or else} \end{cases}",
    r"\underbrace{a^{(l)}}_{\mathbf{x}} \quad δ² → ∞",
]
LATEX = [*"{}^_&$'|()[] ", r"\\", r"\left(", r"\right.", r"\limits", r"\begin{array}{cc}", "{}"]
LATEX = LATEX * 12 + [
    f"{x} " for x in sorted({*commands.SYMBOLS, *commands.ARGUMENTS, *commands.WORDS})
]
SVG = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 90 40" width="180">
<defs><linearGradient id="g"><stop offset="0" stop-color="red"/></linearGradient>
<marker id="m" markerWidth="4" markerHeight="4"><path d="M0 0L4 2L0 4z"/></marker>
<clipPath id="c"><rect width="80" height="30"/></clipPath></defs>
<g transform="rotate(5) scale(0.9)" clip-path="url(#c)" style="stroke:currentColor">
<circle id="n" cx="20" cy="20" r="9" fill="url(#g)"/><use href="#n" x="40"/>
<path d="M29 20C35 5 45 5 51 20A5 5 0 0 1 60 30" stroke-dasharray="3 2" marker-end="url(#m)"/>
<text x="5" y="9" font-size="8">w<tspan dy="2">1</tspan></text></g></svg>"""
MARKUP = ["0", "-1", "99999", "1e-9", "%", " ", "#n", "none", ' r="-3"', "<g>", "<g/>", "M", "e"]
PAGES = ["See {} here.", "# {}", "| a | b |\n|-|-|\n| {} | 1 |", "- > [{}](show:weights)"]


def show(rng, prose, markdown, pictures, read):
    """On screen, in a report, and sometimes on paper. `read` refuses what cannot be drawn."""
    page = rng.choice(PAGES).format(markdown)
    prose.present(page, pictures)
    assert not prose.grab().isNull()
    as_html(markdown_blocks(page, pictures)).encode()
    sheet = compose([Exercise(reading=[page], pictures=pictures)]).sheet
    LatexSource(sheet, rasterise).text.encode()
    assert rng.random() < 0.8 or pdf(sheet).startswith(b"%PDF")
    try:
        read()
    except NnsimError as error:
        assert_clear(str(error))
        return False
    return True


def show_a_formula(rng, prose):
    source, dollars = damage.spoil_text(rng, rng.choice(FORMULAS), LATEX), rng.choice(["$", "$$"])
    return show(rng, prose, dollars + source + dollars, {}, lambda: typeset(source, dollars != "$"))


def show_a_picture(rng, prose):
    if rng.random() < 0.6:
        text = damage.spoil_text(rng, SVG, MARKUP)
    else:
        file = originals.pictures()[rng.choice(["clear.png", "deep.png", "photo.jpg", "print.jpg"])]
        text = base64.b64encode(damage.spoil_picture(rng, file)).decode()
    return show(rng, prose, "![a picture](p)", {"p": text}, lambda: picture(text))


# Qt says what it leaves out of a drawing, on a console that nobody sees.
@pytest.mark.qt_log_ignore(".*", extend=True)
@each_round
@pytest.mark.parametrize("attempt", [show_a_formula, show_a_picture])
def test_spoilt_text(qtbot, attempt, round_):
    theme.apply(QApplication.instance())
    qtbot.addWidget(prose := Prose("Text"))
    prose.resize(380, 200)
    try_seeds(attempt, 60, round_, prose)


def test_each_original_is_sound_before_it_is_spoilt():
    assert all(typeset(source, True) for source in FORMULAS) and picture(SVG).width == 180


def test_a_pictures_words_may_look_like_its_markup(qapp):
    words = '<text currentColor="">a xmlns="</text><rect width="40" height="40" fill="#ff0000"/>'
    drawing = picture(f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 40 40">{words}</svg>')
    assert rastered(drawing, 40, 40).pixelColor(20, 20).name() == "#ff0000"
