"""A booklet as a LaTeX file that pdflatex compiles."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from unicodedata import normalize

from nnsim.language import tr
from nnsim.project.exports.latex_page import escaped
from nnsim.text.embedded.latex import NEW_LINE, atoms

from . import blocks
from .latex_pictures import LatexPictures, Rasteriser
from .writing import verbatim

_PREAMBLE = r"""\usepackage[T1]{fontenc}
\usepackage[utf8]{inputenc}
\usepackage{lmodern,amsmath,amssymb,graphicx,tikz,fancyhdr}
\pagestyle{fancy}\fancyhf{}\renewcommand{\headrulewidth}{0pt}
\setlength{\parindent}{0pt}\setlength{\tabcolsep}{4pt}
\renewcommand{\arraystretch}{1.45}
\raggedbottom\clubpenalty=10000 \widowpenalty=10000
% A student's copy: its title, and its label.
\newcommand{\startcopy}[2]{\setcounter{page}{1}%
  \fancyfoot[L]{\footnotesize\fit{#2}}\fancyfoot[R]{\footnotesize Page \thepage}%
  {\Large\bfseries #1}\hfill\ {\large #2}\par\vspace{-4pt}\rule{\linewidth}{.8pt}\par}
% A table or a figure, shrunk if it is wider than the page.
\newcommand{\fit}[1]{\sbox0{#1}%
  \ifdim\wd0>\linewidth\resizebox{\linewidth}{!}{\usebox0}\else\usebox0\fi}
\newcommand{\hung}[1]{\fit{\raisebox{-\height}{#1}}}
% What is in it stays on one page, unless it is too tall for any.
\newbox\task
\newenvironment{together}{\par\setbox\task\vbox\bgroup\prevdepth=0pt}{\par\egroup
  \ifdim\ht\task<\dimexpr\textheight-110pt\relax\box\task\else\unvbox\task\fi}
% A paragraph: its indent, its marker and its text.
\newcommand{\para}[3]{{\leftskip=#1\leavevmode\llap{#2\hspace{5pt}}#3\par}}
\newcommand{\blank}[1]{\rule[-7pt]{0pt}{21pt}\hspace{#1}}
\newcommand{\ruled}{\leavevmode\rule{0pt}{19pt}\textcolor{black!45}{\hrulefill}\par}
\tikzset{weight/.style={draw=black!45,fill=white,rounded corners=2pt,inner sep=1.5pt,
  font=\footnotesize}}"""
_NAMES = (
    "α alpha β beta γ gamma δ delta ε varepsilon ζ zeta η eta θ theta ι iota κ kappa λ lambda "
    "μ mu ν nu ξ xi π pi ρ rho σ sigma τ tau υ upsilon φ varphi χ chi ψ psi ω omega Γ Gamma "
    "Δ Delta Θ Theta Λ Lambda Π Pi Σ sum Φ Phi Ψ Psi Ω Omega · cdot × times ≈ approx ≠ ne ≤ le "
    "≥ ge ± pm ∂ partial ∇ nabla ∞ infty → to ← leftarrow ∈ in √ surd ⊙ odot • bullet ∑ sum "
    "⌊ lfloor ⌋ rfloor ▸ blacktriangleright ✓ checkmark ✗ times ★ bigstar"
)
_SYMBOLS = {c: rf"\{name} " for c, name in re.findall(r"(\S) (\w+)", _NAMES)}
_SYMBOLS |= {"−": "-", "′": "'", "½": r"\frac{1}{2}", "ŷ": r"\hat{y}"}
# Braces keep -- and its like from turning into other characters.
_PUNCTUATION = {c: f"{c}{{}}" for c in "-<>,"} | {"`": r"\textasciigrave{}", "'": "'{}"}
_PUNCTUATION |= {"‘": "`{}", "’": "'{}", "“": "``{}", "”": "''{}", "–": "--{}", "—": "---{}"}
_PUNCTUATION |= {"…": r"\dots{}", "\u00a0": "~", "€": r"\texteuro{}", "£": r"\pounds{}"}
_CHARACTER = re.compile(r"([₀-₉ᵢⱼₖ]+|[⁰¹²³⁴-⁹⁽⁾⁻ˡᵀ]+|[A-Za-z]\u0303)|.", re.DOTALL)
_WIDTH = 490
CODED = tr(
    "Letters that pdflatex cannot set are written as codes, like [U+4E2D]. The PDF has them."
)


class LatexSource:
    def __init__(self, booklet: blocks.Booklet, rasterise: Rasteriser | None = None) -> None:
        """Without `rasterise`, which needs Qt, a picture is only described."""
        self.notes: list[str] = []
        self._pictures = rasterise and LatexPictures(rasterise)
        self.text = "".join(f"{line}\n" for line in self._lines(booklet))

    def _lines(self, booklet: blocks.Booklet) -> Iterator[str]:
        yield rf"\documentclass[{booklet.style.paper}paper]{{article}}"
        yield rf"\usepackage[margin={blocks.MARGIN:g}bp,bottom=60bp,footskip=26bp]{{geometry}}"
        yield _PREAMBLE
        body = list(self._body(booklet))
        if self._pictures:
            yield from self._pictures.definitions()
        yield from (r"\begin{document}", r"\raggedright", *body, r"\end{document}")

    def _body(self, booklet: blocks.Booklet) -> Iterator[str]:
        for copy in (*booklet.front, *booklet.copies):
            title = f"{copy.title}: answer key" if booklet.is_key else copy.title
            title, label = (self._text(verbatim(each)) for each in (title, copy.label))
            yield f"\n\\startcopy{{{title}}}{{{label}}}"
            if not booklet.is_key:
                yield r"\vspace{12pt}Name: \rule{230pt}{.4pt}\hfill Date: \rule{110pt}{.4pt}\par"
            keep_with_last = True
            opened = Counter(x.start for x in copy.together)
            closed = Counter(x[-1] for x in copy.together)
            for k, block in enumerate(copy.blocks):
                # Space is a place to break the page, unless a penalty comes before it.
                before = r"\nopagebreak" if keep_with_last else ""
                before += r"\begin{together}" * opened[k]
                yield before + self._block(block) + r"\end{together}" * closed[k]
                leads = isinstance(block, blocks.Paragraph) and block.leads
                keep_with_last = leads or isinstance(block, blocks.Heading)
            yield r"\clearpage"
            if booklet.style.two_sided:
                yield r"\ifodd\value{page}\else\thispagestyle{empty}\null\clearpage\fi"

    def _block(self, block: blocks.Block) -> str:
        if isinstance(block, blocks.Heading):
            size = r"\vspace{6pt}{" if block.minor else r"\vspace{14pt}{\large"
            return rf"{size}\bfseries {self._text(block.text)}\par}}"
        if isinstance(block, blocks.Paragraph):
            marker, text = self._text([blocks.Span(block.marker)]), self._text(block.text)
            gap = 2.5 if block.tight else 8
            return rf"\vspace{{{gap}pt}}\para{{{20 * block.indent}pt}}{{{marker}}}{{{text}}}"
        if isinstance(block, blocks.Equation):
            formula = self._users_formula(block.source, r"\displaystyle ")
            name = block.name and rf"\qquad{{\footnotesize({self._words(block.name)})}}"
            return _centred(formula + name)
        if isinstance(block, blocks.Illustration):
            use = self._pictures and self._pictures.use(block)
            return _centred(use or f"[{self._words(block.description)}]")
        if isinstance(block, blocks.RuledLines):
            together = min(3, block.lines)  # the first lines stay on one page
            return r"\nopagebreak".join([r"\ruled"] * together) + r"\ruled" * (block.lines - 3)
        groups = block.groups if isinstance(block, blocks.Beside) else [[block]]
        runs = ("\\nobreak\\hspace{8pt}%\n".join(map(self._hung, group)) for group in groups)
        row = "\\hspace{16pt}%\n".join(runs)
        return f"\\vspace{{2pt}}{{\\lineskip=8pt\\leavevmode\n{row}\\par}}\\vspace{{6pt}}"

    def _hung(self, part: blocks.PrintedTable | blocks.Figure) -> str:
        box = self._figure(part) if isinstance(part, blocks.Figure) else self._table(part)
        return rf"\hung{{{box}}}"

    def _table(self, table: blocks.PrintedTable) -> str:
        asked = table.asked
        blank_width = (_WIDTH - 32 * asked.count(False)) / max(1, sum(asked)) - 8.4
        widest = 62 if table.head else 32

        def cell(content: blocks.Cell) -> str:
            if not isinstance(content, blocks.AnswerCell):
                return self._text(content)
            return (
                self._text(content.text) or rf"\blank{{{min(widest, max(20, blank_width)):.0f}pt}}"
            )

        lines = [rf"\small\begin{{tabular}}{{|{'c|' * len(asked)}}}"]
        head = rf" {' & '.join(map(cell, table.head))} \\ \hline" if table.head else ""
        lines.append(rf"\hline{head}")
        lines += [rf"{' & '.join(map(cell, row))} \\ \hline" for row in table.rows]
        body = "\n".join([*lines, r"\end{tabular}"])
        if not table.caption:
            return body
        caption = rf"\small\begin{{tabular}}{{@{{}}l@{{}}}}\textbf{{{self._text(table.caption)}}}\\"
        return f"{caption}\n{body}\\end{{tabular}}"

    def _figure(self, figure: blocks.Figure) -> str:
        lines = [r"\begin{tikzpicture}[x=1bp,y=-1bp,font=\small,inner sep=.7pt]"]
        corner = _coordinate((figure.width, figure.height))
        lines.append(rf"\useasboundingbox (0,0) rectangle {corner};")
        for shape in figure.shapes:
            if isinstance(shape, blocks.Label):
                fill, text = "[weight]" if shape.backed else "", self._text(shape.text)
                lines.append(rf"\node{fill} at {_coordinate(shape.centre)} {{{text}}};")
            elif isinstance(shape, blocks.Circle):
                centre = _coordinate(shape.centre)
                lines.append(rf"\draw[fill=white] {centre} circle ({shape.radius:g}bp);")
            else:
                draw = r"\draw[dashed]" if shape.dashed else r"\draw"
                verb = r"\fill" if shape.filled else draw
                lines.append(f"{verb} {' -- '.join(map(_coordinate, shape.points))};")
        return "\n".join([*lines, r"\end{tikzpicture}"])

    def _text(self, runs: Iterable[blocks.Span]) -> str:
        parts = []
        for run in runs:
            if run.formula:
                parts.append(self._users_formula(run.text))
                continue
            text = f"${_formula(run.text)}$" if run.maths else self._words(run.text)
            text = text.replace(" ", r"\ ") if run.code and "$" not in text else text
            for name, wanted in (("tt", run.code), ("it", run.italic), ("bf", run.bold)):
                text = rf"\text{name}{{{text}}}" if wanted else text
            parts.append(text)
        return "".join(parts)

    def _users_formula(self, source: str, style: str = "") -> str:
        parts = atoms(source, self._words)
        if NEW_LINE not in parts:
            return rf"\({style}{''.join(parts)}\)"
        lines = "".join(rf"{NEW_LINE}\relax " if part == NEW_LINE else part for part in parts)
        return rf"\(\begin{{gathered}}\relax {lines}\end{{gathered}}\)"

    def _words(self, text: str) -> str:
        """A user's words, escaped so that they cannot make a LaTeX command or group."""
        parts = []
        for match in _CHARACTER.finditer(normalize("NFC", text)):
            c = match[0]
            if match[1] or c in _SYMBOLS:
                parts.append(f"${{}}{_formula(c)}$" if match[1] else f"${{{_formula(c)}}}$")
            elif (plain := _PUNCTUATION.get(c) or escaped(c)) is not None:
                parts.append(plain)
            else:
                parts.append(f"[U+{ord(c):04X}]")
                self.notes = [CODED]
        return "".join(parts)


def _centred(box: str) -> str:
    return rf"\vspace{{7pt}}{{\centering\leavevmode\fit{{{box}}}\par}}\vspace{{3pt}}"


def _coordinate(point: blocks.Point) -> str:
    return f"({point[0]:.1f},{point[1]:.1f})"


def _formula(formula: str) -> str:
    parts = []
    for kind, text in blocks.pieces(formula):
        if kind in ("sub", "sup"):
            parts.append(f"{'_' if kind == 'sub' else '^'}{{{text.replace('−', '-')}}}")
        elif kind == "fraction":
            parts.append(r"\frac{{{}}}{{{}}}".format(*text.split("/")))
        elif kind == "word":
            parts.append(r"\mathrm{{{}}}".format(text.replace("_", r"\_")))
        elif text.endswith("\u0303"):
            parts.append(rf"\tilde{{{text[0]}}}")
        else:
            parts.append(_SYMBOLS.get(text, text))
    # A word needs the space beside it, which TeX would drop.
    return re.sub(r"(?<=[\w}]) (?=\\mathrm)", r"\\,", "".join(parts))
