"""A map's bench, used through the mouse and the keys."""

import numpy as np
import pytest
from PySide6.QtWidgets import QDialogButtonBox

import nnsim
from nnsim.gui.appearance.zoom import actual
from nnsim.gui.base import drafts
from nnsim.project.lessons.work import Work
from nnsim.project.viewmodels.working.map import explain
from tests.maps import by_hand

from .teaching.lesson.test_bench_in_a_lesson import begin as begin_lab
from .touring import begin, each_view


@pytest.fixture
def two(me):
    """Units at (2, 1) and (2, 3); samples (0, 1), (4, 3), (1, 0) and (3, 4); η = 0.5."""
    me.open_example("Two units by hand")
    return me


def prototypes(me):
    return me.document.network.prototypes.tolist()


def square(view, unit):
    return view.sheet, actual(view.cells.rect(unit).center())


def test_a_new_map_learns_on_run_and_can_be_rewound(me):
    me.pick("File", "New map")
    first, start = prototypes(me), me.document.state.fit.error
    me.run_flat_out()
    assert me.document.state.fit.error < start / 5
    assert "Paused after 16 epochs" in me.status
    me.click(me.on_timeline(4000))
    me.qtbot.waitUntil(lambda: abs(me.document.state.step - 4000) < 100)
    assert f"Step {me.document.state.step:,}:" in me.working
    me.push("reset")
    assert prototypes(me) == first and me.document.timeline.end == 8000


def test_the_key_names_a_winner_only_when_one_is_ringed(two):
    def key():
        return [entry.text for entry in two.view("Input space").legend.entries]

    begin_lab(two, two.document, hidden=("working",))
    assert "input" in key() and "input and winner" not in key()
    two.push("step")
    assert "input and winner" in key()


def test_a_step_moves_the_winner_and_back_and_undo_take_it_back(two):
    two.press("F8")
    assert two.weights == [["1", "1"], ["2", "3"]]
    assert "(0 − 2)² + (1 − 3)² = 8" in two.working and "w₁ → (1, 1)" in two.working
    two.press("F8", "F7")
    assert prototypes(two) == [[1, 1], [2, 3]]
    two.press("F9")
    two.qtbot.waitUntil(lambda: two.document.state.step == 4)
    assert prototypes(two) == [[1, 0.5], [3, 3.5]]
    two.press("Ctrl+Z")
    assert two.document.state.step == 1


def test_phase_tells_one_part_at_a_time_and_only_the_last_moves(two):
    two.tab("Map")
    two.enter("radius", "1")
    told = []
    for _ in range(4):
        assert prototypes(two) == [[2, 1], [2, 3]]
        two.press("F10")
        told.append(
            [word in two.working for word in ("d₂²", "nearest", "h = 1", "Δw₂")].count(True)
        )
    assert told == [1, 2, 3, 4] and prototypes(two) == [[1, 1], [1, 2]]
    two.press("F10", "F10", "F7")
    assert "part 1 of 4" in two.working and two.document.state.step == 1


def test_a_prototype_is_dragged_or_typed_and_its_region_follows(two):
    upper = two.colour_at(5, 2.5)
    assert two.colour_at(5, 1.5) != upper
    two.drag(two.at(2, 3), two.at(4, 1))
    assert prototypes(two)[1] == pytest.approx([4, 1], abs=0.05)
    assert two.colour_at(5, 1.5) == upper
    two.press("Ctrl+Z")
    assert prototypes(two)[1] == [2, 3]
    two.enter(two.cell(1, 0), "1/2")
    assert prototypes(two)[1] == [0.5, 3]
    two.enter(two.cell(1, 0), "1e300")
    assert prototypes(two)[1] == [0.5, 3]


def test_an_edit_in_the_past_replaces_the_steps_after_it(two):
    two.press("F8", "F8", "F8", "F7", "F7")
    two.enter("learning_rate", "1")
    two.press("F8")
    assert prototypes(two) == [[1, 1], [4, 3]] and two.document.timeline.end == 2
    two.enter("learning_rate", "3")
    assert "from 0 to 1" in two.status and two.document.training.learning_rate == 1


def test_samples_are_added_moved_probed_and_deleted(two):
    two.drag(two.at(4, 3), two.at(5, 2))
    assert two.document.data.inputs[1] == pytest.approx([5, 2], abs=0.05)
    two.press("Del")
    two.click("tool_add")
    two.click(two.at(0, 4))
    assert two.document.data.inputs[3] == pytest.approx([0, 4], abs=0.05)
    two.click("tool_probe")
    two.click(two.at(5, 0))
    assert "Unit 1 is the nearest" in two.working and len(two.document.data) == 4
    two.tab("Samples")
    assert two.cells(two.find("samples"))[0] == ["0", "1", "1", "2"]
    two.pick("Data", "Delete all samples")
    two.press("F8")
    assert "no samples" in two.status and "no samples" in two.working


def test_the_keyboard_moves_a_prototype_and_adds_a_sample(two):
    two.space.setFocus()
    two.press("U", "U", "Shift+Right", "Esc", "Up", "A")
    assert prototypes(two)[1][0] > 2 and prototypes(two)[0] == [2, 1]
    assert len(two.document.data) == 5 and two.document.data.inputs[4, 1] > 1


def test_the_side_panel_sets_the_grid_the_schedule_and_the_start(me):
    me.pick("File", "New map")
    me.press("F8")
    me.tab("Map")
    me.enter("rows", "1")
    network = me.document.network
    assert (network.size, network.radius, me.document.state.step) == (8, 2, 0)
    me.enter("columns", "5000")
    assert "1,024" in me.status and me.document.network is network
    me.choose("init_method", "On samples")
    assert all(row in me.document.data.inputs.tolist() for row in prototypes(me))
    me.set(decay="0.5")
    me.press("F9")
    me.qtbot.waitUntil(lambda: me.document.state.step == 500)
    assert (me.document.state.rate, me.document.state.radius) == (0.25, 1)


def test_with_more_inputs_the_grid_shows_colours_and_a_click_selects_a_unit(me):
    me.pick("File", "New map")
    me.pick("Data", "Built-in data", "Colours")
    grid = me.window.bench.grid
    assert me.find("u_matrix").isVisible()
    me.click(place := square(grid, 10))
    colour = grid.sheet.grab().toImage().pixelColor(place[1])
    assert colour.getRgbF()[:3] == pytest.approx(prototypes(me)[10], abs=0.01)
    assert "Unit 11 (row 2, column 3)" in grid.caption.text() and "d₁₁²" in me.working
    assert me.table.currentIndex().row() == 10
    me.pick("Data", "Built-in data", "Square")
    assert me.session.selection.unit is None


def test_a_chain_that_is_folded_to_fit_says_so(me):
    me.open_example("A chain fills a square")
    grid = me.window.bench.grid
    assert grid.cells.rows > 1 and "chain in order" in grid.caption.text()


def test_of_a_pictures_many_inputs_one_is_worked_through(me):
    begin(me, "A map of digits", 1)
    step = me.session.last_step
    unit = step.contest.winner
    pixel = np.abs(step.contest.change[unit]).argmax()
    assert "Of 784 inputs" in me.working
    assert "Before the step" in me.find("picture").parent().caption.text()
    assert f"→ {step.after.network.weights[unit, pixel]:.4g}" in me.working


def imported(me, text, **choices):
    (path := me.folder / "table.csv").write_text(text)
    me.pick("File", "New map")
    me.drop(path)
    ok = me.dialog.findChild(QDialogButtonBox).button(QDialogButtonBox.StandardButton.Ok)
    me.qtbot.waitUntil(ok.isEnabled)
    for name, choice in choices.items():
        me.choose(f"import_{name}", choice)
        me.qtbot.waitUntil(ok.isEnabled)
    me.answer("Import")
    return me.document.data


def test_a_table_with_no_target_is_all_inputs_and_is_scaled(me):
    rows = "".join(f"{20 + k},{9000 + 700 * (k % 7)},{k % 2}\n" for k in range(30))
    data = imported(me, "age,income,member\n" + rows)
    assert data.names.inputs == ("age", "income", "member") and not data.targets.size
    assert me.document.network.scaling is not None
    assert me.space.frame().box.holds(me.space.points) and me.window.windowTitle().startswith(
        "table"
    )
    me.press("Ctrl+Z")
    assert me.document.data.recipe.name == "square"


ROWS = "".join(f"{k / 10},{k % 5 / 4},{['cat', 'dog', 'hen'][k % 3]},{k % 2}\n" for k in range(30))


@pytest.mark.parametrize(
    ("choices", "inputs", "classes"),
    [
        ({}, 3, ("cat", "dog", "hen")),
        ({"target": "None"}, 6, ()),
        ({"target": "tame"}, 5, ("0", "1")),
    ],
)
def test_a_column_of_words_labels_the_samples_unless_told_otherwise(me, choices, inputs, classes):
    data = imported(me, "ear,paw,animal,tame\n" + ROWS, **choices)
    assert (data.inputs.shape[1], data.names.classes) == (inputs, classes)


def test_a_saved_map_opens_at_its_step_with_its_past(two, sit_down):
    two.press("F8", "F8")
    two.drag(two.at(3, 3), two.at(5, 5))
    two.press("F8", "Ctrl+S")
    two.reply(path := two.folder / "mine.nnsim")
    again = sit_down(path)
    assert prototypes(again) == prototypes(two) and "Step 3" in again.working
    again.press("F7", "F7")
    assert prototypes(again) == [[1, 1], [2, 3]]


@pytest.mark.parametrize(
    ("grid", "inputs"), [((1, 1), [[1.0]]), ((5, 1), [[1.0], [2.0]]), ((32, 32), np.eye(70))]
)
def test_odd_shapes_are_shown_in_every_view(me, grid, inputs):
    me.start_from(nnsim.self_organising_map(*grid, inputs))
    me.press("F8", "F10")
    for view, _ in each_view(me):
        assert not view.grab().isNull()
        view.describe()
    assert me.document.state.step == 1


def test_unsaved_work_on_a_map_is_autosaved_with_its_timeline(two):
    two.press("F8", "F8")
    draft = two.window.files.autosave.draft
    two.qtbot.waitUntil(draft.path.exists, timeout=20_000)
    saved = nnsim.load(draft.path)
    assert saved.network.weights.tolist() == prototypes(two)
    assert saved.at(0).network.weights.tolist() == [[2, 1], [2, 3]]


def test_a_map_is_recovered_onto_its_own_bench(sit_down, tmp_path):
    lost = nnsim.train(nnsim.self_organising_map(2, 3), steps=5).document
    draft = drafts.Draft(tmp_path / "home/recovery/left.nnsim")
    draft.write(Work(lost), drafts.Origin())
    draft.release()
    me = sit_down()
    me.click(me.find("recovery").buttons["Recover"])
    assert prototypes(me) == lost.network.weights.tolist() and "Step 5" in me.working


def test_a_near_tie_is_written_with_the_digits_that_decide_it(me):
    me.start_from(by_hand([[0, 0]], [[1.00001, 0], [0, 1]]))
    assert "(0 − 1.00001)² + (0 − 0)² = 1.00002" in me.working
    assert "Unit 2 is the nearest" in me.working


def test_the_winner_is_coloured_in_the_working_whichever_unit_is_selected(two):
    two.press("F8")
    two.click(two.cell(1, 0))
    styles = {line.text[:3]: line.style for line in explain(two.session)}
    assert [styles[name] for name in ("d₁²", "Δw₁", "d₂²")] == ["selected", "selected", "strong"]


def test_a_u_matrix_of_one_gap_offers_no_scale(me):
    me.open_example("Two units by hand")
    assert me.view("U-matrix").caption.text().startswith("Neighbours' prototypes are all ")


@pytest.mark.parametrize("title", ["A grid unfolds", "Colours", "A map of digits"])
def test_the_winner_s_column_is_in_sight_however_many_inputs_there_are(me, title):
    begin(me, title)
    me.press("Ctrl+2")
    table = me.find("samples")
    winner = table.model().headings.index("winner")
    for _ in range(2):
        left = table.columnViewportPosition(winner)
        assert 0 <= left <= table.viewport().width() - table.columnWidth(winner)
        me.session.select_sample(5)
        me.press("F8")


def test_the_weights_show_the_last_winner_once_a_run_is_paused(me):
    begin(me, "A grid unfolds", 0)
    for _ in range(3):
        goal = me.document.state.step + 3
        me.press("F5")
        me.qtbot.waitUntil(lambda goal=goal: me.document.state.step >= goal)
        me.press("F5")
        me.qtbot.waitUntil(lambda: me.table.spots(me.session.shown.contest.winner) != [])
