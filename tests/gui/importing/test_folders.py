"""Importing a folder of pictures in the window."""

from threading import Event

import numpy as np

from nnsim.core.data.samples import Data
from nnsim.gui.widgets.plots.images import picture
from nnsim.project.importing.pictures import samples

from ...pictures import shapes_folder
from ..student import settle


def finished(me):
    me.qtbot.waitUntil(lambda: not me.dialog.job.busy)
    settle()
    return me.dialog


def test_a_dropped_folder_is_counted_by_class_and_shown_in_colour(me):
    me.drop(shapes_folder(me.folder / "shapes", colour=True))
    dialog = finished(me)
    assert dialog.summary.text() == "12 pictures in 3 classes: bar (4), dot (4) and pole (4)"
    assert dialog.pictures.isVisible() and dialog.shape == (3, 8, 8)
    me.answer("Import")
    data = me.document.data
    assert (data.shape, me.document.network.output.size) == ((3, 8, 8), 3)
    assert picture(data, data.inputs[0]).pixelColor(5, 1).name() == "#ff0000"
    me.press("F8")
    assert me.document.state.step == 1 and "Pictures" in me.tabs


def test_the_size_and_grey_are_chosen_and_too_large_a_size_is_refused(me):
    me.pick("File", "Import a folder of pictures")
    me.reply(shapes_folder(me.folder / "shapes", colour=True))
    dialog = finished(me)
    me.fill("import_rows", "")
    me.press("Ctrl+A")
    me.type("500")
    me.press("Tab")
    assert "12,000 inputs" in finished(me).problem.text() and not dialog.ok.isEnabled()
    me.choose("import_colour", "Grey")
    assert not finished(me).problem.text()
    me.answer("Import")
    assert me.document.data.shape == (1, 500, 8)


def test_a_damaged_picture_is_named_and_left_out(me):
    (shapes_folder(me.folder / "shapes") / "dot" / "2.png").write_text("<html>")
    me.drop(me.folder / "shapes")
    assert "shapes/dot/2.png (it is damaged" in finished(me).doubts.text()
    me.answer("Import")
    assert len(me.document.data) == 11


def test_stop_ends_the_reading_and_leaves_the_work_alone(me, monkeypatch):
    go, read, before = Event(), samples.read_pixels, me.document
    monkeypatch.setattr(samples, "read_pixels", lambda *given: go.wait(5) and read(*given))
    me.drop(shapes_folder(me.folder / "shapes"))
    me.click("import_stop")
    go.set()
    dialog = finished(me)
    assert (dialog.summary.text(), dialog.ok.isEnabled()) == ("Stopped.", False)
    me.click("import_stop")  # which now reads again
    assert finished(me).ok.isEnabled()
    me.answer("Cancel")
    assert me.document is before


def test_a_dark_grey_photograph_is_not_shown_as_its_negative(me):
    shades = (np.linspace(0, 1, 64) ** 1.3 * 255).round()
    data = Data(shades[None], np.zeros((1, 1)), image=(8, 8))
    assert [picture(data, shades).pixelColor(k, k).red() for k in (0, 7)] == [0, 255]
