import re
import shutil
import subprocess

import pytest

import nnsim
from nnsim.core.errors import NnsimError
from nnsim.project.file.reader import load
from nnsim.project.starters import examples
from nnsim.teaching.worksheets.blocks import MOST_ROWS, PrintedTable, RuledLines, Span
from nnsim.teaching.worksheets.compose import Exercise, Question, compose
from nnsim.teaching.worksheets.latex import LatexSource
from nnsim.teaching.worksheets.markdown import markdown_blocks
from nnsim.teaching.worksheets.options import PRESETS, Style
from nnsim.teaching.worksheets.saving import save
from nnsim.teaching.worksheets.sets import SetPlan, exercises
from nnsim.text.markdown import literal
from tests.documents import document, example, gate, layer, parameters

from .reading import answers, labels, made, parts, plain, prose, value

EXAMPLES = {title: path for files in examples().values() for title, path in files.items()}
AWKWARD = "\\input{secret} $x$ 100% #1 a_b ^^5c ~ <b>& -- ![a](b.png) η₁ ŷ ≤ é 中 \x00"


@pytest.mark.parametrize("title", EXAMPLES)
def test_every_example_sets_variants_that_differ_and_give_nothing_away(title):
    doc = load(EXAMPLES[title])
    sheets = compose(exercises(doc, SetPlan(), Style()) + exercises(doc, SetPlan(3), Style()))
    assert not any("changes in these steps" in note for note in sheets.notes)
    assert len({copy.blocks for copy in sheets.sheet.copies[1:]}) == 3
    for sheet, key in zip(sheets.sheet.copies, sheets.key.copies, strict=True):
        blanks, filled = answers(sheet), answers(key)
        assert {name: [""] * len(cells) for name, cells in filled.items()} == blanks != {}
        assert all(cell for cells in filled.values() for cell in cells)
        assert not any(", so " in line and line.count("=") > 2 for line in prose(sheet))
        assert all(len(x.rows) <= MOST_ROWS for x in parts(key) if isinstance(x, PrintedTable))


def test_the_diagram_has_names_and_weights_and_nothing_else():
    doc = document(layer([[0.3, -0.1]], [-0.2]), x=[[7, 9]], y=[0], bias="threshold")
    sheet = made(doc).sheet.copies[0]
    assert sorted(labels(sheet)) == sorted(["3/10", "−1/10", "1/5", "x₁", "x₂", "−1", "ŷ", "step"])


def test_a_documents_notes_are_not_printed():
    assert "XOR" not in LatexSource(made(example("XOR wired by hand")).sheet).text


def test_thirty_variants_differ_and_each_changes_a_weight():
    chosen = exercises(gate(), SetPlan(30, steps=2), Style())
    assert len({str(parameters(each.document)) for each in chosen}) == 30
    for each in chosen:
        assert nnsim.train(each.document, steps=2).document.progress.updates


def test_a_seed_gives_the_same_variants_however_many_are_asked_for():
    def drawn(count, seed):
        return [parameters(x.document) for x in exercises(gate(), SetPlan(count, seed), Style())]

    assert drawn(3, 1) == drawn(5, 1)[:3] != drawn(3, 2)


def test_a_small_memory_has_variants_for_a_whole_class():
    chosen = exercises(example("Four units by hand"), SetPlan(30), Style())
    assert {each.document.recall.outcome for each in chosen} == {"stored"}


def test_variants_damage_a_probe_that_is_whole():
    doc = nnsim.hopfield([[1, 1, 1, -1, -1, -1]])
    for each in exercises(doc, SetPlan(5), Style()):
        assert (each.document.probe != each.document.network.memories[0]).sum() == 1


def test_too_few_variants_are_refused_and_not_repeated():
    with pytest.raises(NnsimError, match="Only 5 of the 6"):
        exercises(gate(), SetPlan(6, vary=["learning_rate"]), Style())


def test_a_preset_brings_its_levels_and_its_rule_to_a_perceptron():
    style = Style("fausett")
    key = compose(exercises(gate(), SetPlan(steps=1), style), style).key.copies[0]
    assert "A neuron gives 1 if y_in > 0, 0 if y_in = 0, and −1 if y_in < 0." in prose(key)
    assert [answers(key)[name] for name in ("y_in", "y", "Δb")] == [["0"], ["0"], ["−1"]]


def test_a_preset_leaves_a_gate_wired_by_hand_working():
    style = Style("mitchell")
    sheets = compose(exercises(example("McCulloch-Pitts AND"), SetPlan(), style), style)
    assert answers(sheets.key.copies[0])["o"] == ["0", "0", "0", "1"]


@pytest.mark.parametrize("title", ["Perceptron learns AND", "Fixed threshold"])
def test_a_preset_changes_no_number_of_an_exercise_that_is_given(title):
    def numbers(preset):
        key = made(example(title), preset=preset).key.copies[0]
        return [
            [*map(plain, row)] for x in parts(key) if isinstance(x, PrintedTable) for row in x.rows
        ]

    assert all(numbers(preset) == numbers("nnsim") for preset in PRESETS)
    assert "net" in answers(made(example(title), preset="mitchell").key.copies[0])


def test_only_the_samples_used_are_listed():
    sheet = made(example("Two clouds"), steps=3).sheet.copies[0]
    data = next(
        x for x in parts(sheet) if isinstance(x, PrintedTable) and "used" in plain(x.caption)
    )
    assert [[float(value(plain(cell))) for cell in row[1:3]] for row in data.rows] == (
        example("Two clouds").data.inputs[:3].tolist()
    )


def test_a_students_copy_holds_several_exercises_and_only_the_key_answers():
    why = Question("Why **not**?", 2, "No line parts them.", lines=4)
    tasks = [
        {"document": gate(), "instructions": "Show your work.", "steps": 2},
        {"document": gate(), "task": "none", "questions": [why], "title": "Limits"},
        {"questions": [Question("Any remarks?", lines=0)]},
    ]
    sheets = compose([Exercise(name, **task) for name in ("ab12", "cd34") for task in tasks])
    assert [copy.label for copy in sheets.sheet.copies] == ["ab12", "cd34"]
    sheet, key = sheets.sheet.copies[1], sheets.key.copies[1]
    wanted = ["1. The perceptron rule", "Show your work.", "2. Limits", "Why not? [2 points]"]
    assert [line for line in prose(sheet) if line in wanted] == wanted
    assert [block for block in sheet.blocks if isinstance(block, RuledLines)] == [RuledLines(4)]
    assert "Answer: No line parts them." in prose(key)
    assert "No line" not in LatexSource(sheets.sheet).text


def test_markdown_keeps_its_emphasis_and_lists_and_all_else_as_typed():
    text = "a **b *c* d** `e*f*`\nw_1_2 2*3*4 \\*g\\*\n\n1. h\n1. i\n   - j\n\n<b>k</b> ![l](m)"
    first, *items, last = markdown_blocks(text)
    assert first.text == (
        *(Span("a "), Span("b ", True), Span("c", True, True), Span(" d", True), Span(" ")),
        *(Span("e*f*", code=True), Span(" "), Span("w_1_2 2*3*4 *g*")),
    )
    assert [(x.marker, x.indent, plain(x.text)) for x in items] == (
        [("1.", 1, "h"), ("2.", 1, "i"), ("•", 2, "j")]
    )
    assert last.text == (Span("<b>k</b> ![l](m)"),)


def laid_out(markdown):
    return [(x.marker, x.indent, plain(x.text)) for x in markdown_blocks(markdown)]


def test_headings_quotes_code_and_nested_lists_reach_the_paper():
    text = "Top\n===\n> a  \n> ~~b~~\n\n3. c\n   1. d\n\n   e\n4. ```\n    f\n   ```\n5.\n\n***"
    assert laid_out(text) == [
        *(("", 0, "Top"), ("", 1, "a"), ("", 1, "~~b~~"), ("3.", 1, "c"), ("1.", 2, "d")),
        *(("", 1, "e"), ("4.", 1, ""), ("", 2, " f"), ("5.", 1, ""), ("", 0, "———")),
    ]


def test_a_table_is_printed_as_one_unless_it_is_too_wide():
    question = Question("| x | y |\n|-|-|\n| 0 | *1* |", 2, "| z |\n|-|\n| 5 |")
    key = compose([Exercise(questions=[question])]).key.copies[0]
    asked, answer = (block for block in key.blocks if isinstance(block, PrintedTable))
    assert [list(map(plain, row)) for row in (asked.head, *asked.rows)] == [["x", "y"], ["0", "1"]]
    assert plain(answer.rows[0][0]) == "5"
    long = "word " * 30 + "end"
    assert laid_out(f"| a | b |\n|-|-|\n| c | {long} |") == [
        ("", 0, "a | b"),
        ("", 0, f"c | {long}"),
    ]


@pytest.mark.parametrize("text", ["> 0", "- 1", "2. *a* `b` &amp; ~~c~~ \\", "# of steps", "---"])
def test_literal_text_is_printed_as_it_is(text):
    assert laid_out(literal(text)) == [("", 0, text)]


def awkward_sheets():
    question = Question(
        f"[{AWKWARD}\n\n- **{AWKWARD}**\n\n|a|\n|-|\n|{AWKWARD}|", 1.5, f"```\n{AWKWARD}\n```"
    )
    exercise = Exercise(AWKWARD, gate(), f"`{AWKWARD}`", [question], AWKWARD)
    return compose([exercise], Style(title=AWKWARD + "!"))


def test_a_teachers_words_bring_no_command_into_latex(tmp_path):
    notes = save(awkward_sheets(), tmp_path / "a.tex", None)
    for name in ("a.tex", "a-key.tex"):
        source = (tmp_path / name).read_text("utf-8")
        assert r"\textbackslash{}input\{secret\} \$x\$ 100\% \#1" in source
        assert not re.search(r"\\input|\^\^|100%|中|\x00", source)
    assert "[U+4E2D]" in notes[0]


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="there is no TeX here")
def test_the_latex_compiles_with_nothing_over_the_margin(tmp_path):
    titles = ["Fixed threshold", "Learning XOR with shortcuts", "Delayed echo", "A two-cycle"]
    chosen = [Exercise(title, example(title)) for title in titles]
    save(compose(chosen, Style("fausett", paper="letter")), tmp_path / "a.tex", None)
    save(awkward_sheets(), tmp_path / "b.tex", None)
    for name in ("a", "a-key", "b", "b-key"):
        command = ["pdflatex", "-interaction=nonstopmode", "-no-shell-escape", name]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True)
        assert (done.returncode, b"Overfull" in done.stdout) == (0, False), done.stdout[-2000:]


def test_a_sheet_is_not_replaced_unless_its_key_can_be(tmp_path):
    (tmp_path / "a.tex").write_text("old")
    (tmp_path / "a-key.tex").mkdir()
    with pytest.raises(NnsimError, match=r"a-key\.tex could not be written"):
        save(made(gate()), tmp_path / "a.tex", None)
    assert (tmp_path / "a.tex").read_text() == "old"


@pytest.mark.parametrize(
    ("doc", "task", "steps", "words"),
    [
        (nnsim.new([30, 5, 1]), "train", None, "Ask for its shapes"),
        (example("XOR wired by hand"), "train", None, "needs a slope"),
        (example("Too many memories"), "train", None, "recall of 10 units"),
        (example("Softmax for three classes"), "auto", 30, "too long for paper"),
        (gate(), "auto", 41, "from 1 to 40"),
        (document(layer([[1e30]], [0])), "auto", None, "too large to work with"),
        (document(layer([[1]], [0], "identity"), x=[[999]], y=[0]), "auto", 9, "diverges"),
    ],
)
def test_what_will_not_go_on_paper_is_refused(doc, task, steps, words):
    with pytest.raises(NnsimError, match=words):
        made(doc, task, steps)
