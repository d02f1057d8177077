"""The matrices as LaTeX."""

import re
import shutil
import subprocess

import pytest

import nnsim
from nnsim.project.exports import export
from tests.convolutional import Filters, document_of
from tests.documents import document, example, layer

from .samples import HOSTILE, named, random_convolutional, random_document


@pytest.fixture
def latex(tmp_path):
    def latex(doc):
        notes = export(doc, tmp_path / "net.tex")
        return " ".join((tmp_path / "net.tex").read_text("utf-8").split()), " ".join(notes)

    return latex


@pytest.mark.parametrize(
    ("form", "term", "symbol", "value"),
    [
        ("bias", "+ b", "b", -3),
        ("weight", "+ w_0", "w_0", -3),
        ("threshold", r"- \theta", r"\theta", 3),
    ],
)
def test_matrices_have_their_shapes_and_the_documents_bias(latex, form, term, symbol, value):
    text, _ = latex(document(layer([[0.5, 2e-7, 9]], [-3], mask=[[1, 1, 0]]), bias=form))
    assert rf"\hat{{y}} = \operatorname{{step}}\left(W x {term}\right)" in text
    assert r"{1 \times 3}{W} = \begin{bmatrix} 0.5 & 2 \times 10^{-7} & \cdot \end" in text
    assert rf"{{1 \times 1}}{{{symbol}}} = \begin{{bmatrix}} {value} \end" in text


def test_only_a_large_matrix_is_abridged_and_a_note_says_so(latex):
    text, notes = latex(nnsim.new([16, 40, 1], activation="tanh"))
    assert (text.count(r"\vdots"), text.count(r"\cdots"), "abridge" in notes) == (0, 1, True)
    assert "abridge" not in latex(nnsim.new([16, 16]))[1]
    text, _ = latex(nnsim.new([784, 128, 10]))
    assert r"128 \times 784" in text and len(text) < 10_000


def test_names_add_no_commands_but_those_that_print_a_character(latex):
    plain, _ = latex(named(("a",) * len(HOSTILE)))
    text, notes = latex(named(HOSTILE))
    added = set(re.findall(r"\\[a-zA-Z]+", text)) - set(re.findall(r"\\[a-zA-Z]+", plain))
    assert added == {r"\textbackslash", r"\textasciicircum", r"\textasciitilde"}
    assert r"\$\&\#\_\textasciitilde{}\% ]\}" in text and "^^" not in text
    assert "Größe [U+6E29]" in text and "codes" in notes


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_it_compiles_and_fits_the_page(tmp_path):
    letters = "".join(map(chr, range(32, 0x180)))
    docs = [
        *map(random_document, range(25)),
        *map(random_convolutional, range(6)),
        document_of((3, 8, 8), Filters(40, (3, 3)), (2, "softmax")),
        named((*HOSTILE, *(" ".join(letters[k : k + 80]) for k in range(0, len(letters), 80)))),
        *(nnsim.new(sizes) for sizes in ([784, 128, 10], [16, 40, 1])),
        example("Recall a damaged letter"),
    ]
    bodies = []
    for doc in docs:
        export(doc, tmp_path / "net.tex")
        preamble, body = (tmp_path / "net.tex").read_text("utf-8").split(r"\begin{document}")
        bodies.append(body.replace(r"\end{document}", ""))
    whole = rf"{preamble}\begin{{document}}{''.join(bodies)}\end{{document}}"
    (tmp_path / "net.tex").write_text(whole, "utf-8")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "net.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, timeout=300)
    assert done.returncode == 0 and b"Overfull" not in done.stdout, done.stdout[-2000:]
