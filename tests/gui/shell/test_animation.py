"""File ▸ Export an animated GIF."""

import json

import numpy as np
import pytest
from PySide6.QtWidgets import QProgressBar

import nnsim
from nnsim.gui.appearance import theme
from nnsim.gui.base import motion
from nnsim.gui.widgets.snapshot import SHARPNESS, image_of, save_picture
from nnsim.project.file.reader import loads, read_work
from nnsim.teaching.handout import student_copy
from tests.disks import room_for
from tests.gifs import durations_of, frames_of, still, unlike
from tests.gui.classroom import seen
from tests.gui.touring import EXAMPLES
from tests.project.lessons.helpers import lab, lab_file


def with_a_run(me):
    me.start_from(nnsim.train(nnsim.new([2, 4, 1], data="moons"), steps=600).document)


def ask(me, of=None, **numbers):
    me.pick("File", "Export an animated GIF")
    if of:
        me.choose("animation_subject", of)
    for key, value in numbers.items():
        me.find(f"animation_{key}").setFocus()
        me.press("Ctrl+A")
        me.type(str(value))


def start(me):
    me.answer("Save…")
    exists = (path := me.folder / "eta 0.5.gif").exists()
    me.reply(me.folder / "eta 0.5")  # Qt's own question about an old file would block the test
    if exists:
        me.answer("Yes")
    return path


def save(me):
    path = start(me)
    me.qtbot.waitUntil(lambda: me.dialog is None, timeout=120_000)
    me.come_back()
    return path


def picture_at(me, step, view):
    me.window.player.seek(step)
    me.rest(lambda: not me.window.bench.is_filling_in)
    save_picture(view, me.folder / "still.png")
    return still(me.folder / "still.png")


def place(me):
    session = me.session
    edits = session.undo_label, session.redo_label, session.modified
    return session.document, session.attempt, session.selection, edits, seen(me), theme.look


def test_the_usual_choices_show_every_step_of_a_short_run(me):
    me.pick("File", "Export an animated GIF")
    assert "nothing to animate" in me.dialog.text()
    me.answer("OK")
    me.press("F8", "F8", "F8")
    ask(me)
    assert me.find("animation_subject").currentText() == "Input space"
    assert me.find("animation_remark").text().startswith("4 frames of")
    assert durations_of(save(me)) == [500, 500, 500, 2500]
    assert me.status == "Saved eta 0.5.gif."


def test_chosen_steps_are_drawn_as_their_pictures_are_with_nothing_half_moved(me):
    motion.switch(True)
    with_a_run(me)
    view = me.window.bench.diagram
    ask(me, "Network", first=1, last=6, speed=4, width=SHARPNESS * view.width())
    me.choose("animation_spacing", "a frame every")
    me.find("animation_every").setFocus()
    me.press("Ctrl+A", "1")
    frames = frames_of(path := save(me))
    assert durations_of(path) == [250] * 5 + [2250]
    for k in (0, 3):
        picture = picture_at(me, 1 + k, view)
        assert unlike(frames[k], picture) < unlike(frames[k + 1], picture) / 20


def test_the_work_is_left_as_it_was(me):
    with_a_run(me)
    me.pick("View", "Theme", "Dark")
    me.enter(me.cell(0, 0), "2")
    me.press("F8", "F8", "Ctrl+Z", "F10")
    before = place(me)
    assert me.session.walking and me.session.redo_label
    ask(me, "Hidden space", frames=3, width=200)
    assert "hidden_space" in seen(me)
    assert np.median(frames_of(save(me))[0]) > 200  # on paper, as pictures are
    assert place(me) == before


def at_rest(me, view):
    me.rest(lambda: not me.window.bench.is_filling_in)
    return image_of(view, view.rect(), 1)


def with_a_relu_code(me):
    document = read_work(EXAMPLES["A code of two numbers"]).document
    for layer in range(1, document.network.layer_count):
        document = nnsim.set_layer(document, layer, activation="relu")
    me.start_from(nnsim.train(document, steps=30).document.at(20))


def with_a_linear_run(me):
    document = read_work(EXAMPLES["Linear layers collapse"]).document
    me.start_from(nnsim.train(document, steps=40).document)


@pytest.mark.parametrize(
    ("begin", "title"),
    [
        *((with_a_linear_run, title) for title in ("Input space", "Hidden space", "Error surface")),
        (with_a_linear_run, "Working"),
        (with_a_relu_code, "Code"),
    ],
)
def test_a_view_is_left_zoomed_as_it_was(me, begin, title):
    begin(me)
    view = me.view(title)
    if title in ("Input space", "Error surface"):
        me.find(view.key).setFocus()
        me.press("+", "+", "+")
    before = at_rest(me, view)
    ask(me, title, frames=4, width=200)
    save(me)
    assert at_rest(me, view) == before


def test_the_working_is_set_in_one_size_in_every_frame(me):
    def heading_height(frame):
        inked = (frame.min(axis=2) < 128).any(axis=1)
        return np.argmin(inked[np.argmax(inked) :])

    with_a_run(me)
    view = me.view("Working")
    ask(me, "Working", frames=6, width=SHARPNESS * view.width())
    heights = set(map(heading_height, frames_of(save(me))))
    assert len(heights) == 1 and min(heights) > 10


def test_the_window_is_drawn_without_its_notices_or_the_dialog(me):
    with_a_run(me)
    me.pick("View", "Theme", "Dark")
    me.pick("View", "Theme", "Export pictures in the theme")
    me.window.player.seek(0)
    me.press("Ctrl+P")
    assert me.status.startswith("Pinned")
    ask(me, "The whole window", frames=2, width=me.window.width())
    first, last = frames_of(save(me))
    assert first.shape == (me.window.height(), me.window.width(), 3) and np.median(first) < 60
    assert np.array_equal(first[-3], last[-3]) and unlike(first, last) > 1000


def test_a_slow_networks_frames_wait_for_all_that_fills_in(me):
    large = nnsim.set_training(nnsim.new([784, 128, 10], data="digits"), batch_size=2000)
    me.start_from(nnsim.train(large, steps=3).document)
    assert me.document.segment.costs.is_slow
    view = me.view("Working")
    ask(me, "Working", first=1, width=SHARPNESS * view.width())
    frames = frames_of(save(me))
    picture = picture_at(me, 2, view)
    assert me.session.last_step is not None and not me.document.state.rough
    assert unlike(frames[1], picture) < unlike(frames[2], picture) / 20


@pytest.mark.parametrize("how", ["Stop", "Esc", "close"])
def test_stopping_keeps_the_old_file_and_the_work(me, how):
    with_a_run(me)
    (me.folder / "eta 0.5.gif").write_text("old")
    before = place(me)
    ask(me, frames=600, width=200)
    path, bar = start(me), me.window.findChild(QProgressBar, "animation_progress")
    me.qtbot.waitUntil(lambda: bar.value() > 0, timeout=60_000)
    assert bar.isVisible() and me.document is not before[0]
    if how == "Stop":
        me.answer("Stop")
        assert me.find("animation_remark").text() == "Stopped. Nothing was saved."
        me.answer("Cancel")
    elif how == "Esc":
        me.press("Esc")
    else:
        me.window.close()
    assert me.document is before[0] and (how == "close" or place(me) == before)
    assert path.read_text() == "old" and not [*me.folder.glob(".nnsim*")]


def test_a_full_disk_is_explained_and_the_choices_stay(me):
    with_a_run(me)
    (me.folder / "eta 0.5.gif").write_text("old")
    ask(me, frames=3)
    remark = me.find("animation_remark")
    with room_for(5000):
        path = start(me)
        me.qtbot.waitUntil(lambda: "no room" in remark.text(), timeout=60_000)
    assert path.read_text() == "old"
    assert len(frames_of(save(me))) == 3


def test_too_much_is_refused_as_it_is_typed(me):
    with_a_run(me)
    ask(me, frames=600, width=4000)
    assert "fewer frames or a smaller width" in me.find("animation_remark").text()
    me.press("Return")
    assert me.dialog is me.find("animation_dialog")


def test_a_task_to_predict_and_practice_give_no_steps_away(me):
    me.press("F8", "F8", "F4")
    ask(me)
    assert "during practice" in me.dialog.text()
    me.answer("OK")
    me.press("F4", "Ctrl+Z", "Ctrl+Z")
    me.start_from(student_copy(lab(), "ada"))
    ask(me)
    assert "worked out by hand" in me.dialog.text()


def in_a_lab(me, check, hidden=()):
    part = {"tasks": [{"text": "Do it.", "checks": [check]}], "hidden": hidden}
    me.start_from(student_copy(loads(json.dumps(lab_file(parts=[part]))).lesson))


def test_a_lab_that_hides_the_way_back_or_a_view_hides_it_here_too(me):
    in_a_lab(me, {"check": "accuracy", "value": 1}, ["timeline", "back"])
    me.press("F8")
    ask(me)
    assert "does not let you go back" in me.dialog.text()
    me.answer("OK")
    me.press("Ctrl+Z")
    in_a_lab(me, {"check": "accuracy", "value": 1}, ["timeline", "working"])
    me.press("F8", "F8", "F8")
    me.push("back")
    ask(me)
    subjects = me.find("animation_subject")
    assert subjects.findText("Working") == subjects.findText("Timeline") == -1
    assert subjects.findText("Weights") > 0 and me.find("animation_last").maximum() == 2


def test_steps_that_are_only_drawn_solve_no_task(me):
    in_a_lab(me, {"check": "accuracy", "value": 1})
    me.window.hub.apply("Run", lambda start: nnsim.train(start).document.at(1))
    me.rest()
    assert not me.session.attempt.kept
    before = place(me)
    ask(me, frames=3, width=200)
    save(me)
    assert place(me) == before
    me.window.player.seek(me.document.timeline.end)
    me.qtbot.waitUntil(lambda: bool(me.session.attempt.kept))
