from itertools import product

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QGuiApplication, QImage, QPalette
from PySide6.QtWidgets import QApplication, QLabel, QLineEdit, QTableView, QToolButton

from nnsim.gui.app import screenshot
from nnsim.gui.appearance import looks, theme
from tests.gui.student import settle
from tests.gui.touring import VARIED, begin, each_view


def luminance(colour):
    parts = np.array(colour.getRgbF()[:3])
    linear = np.where(parts <= 0.04045, parts / 12.92, ((parts + 0.055) / 1.055) ** 2.4)
    return linear @ (0.2126, 0.7152, 0.0722)


def contrast(one, other):
    """WCAG's ratio."""
    low, high = sorted((luminance(one), luminance(other)))
    return (high + 0.05) / (low + 0.05)


def pixels(picture):
    image = picture.convertToFormat(QImage.Format.Format_RGB32)
    rows = np.array(image.constBits(), copy=True).reshape(image.height(), image.width(), 4)
    return rows[..., :3].astype(int)


def brightness(widget):
    return np.median(pixels(widget.grab().toImage()))


@pytest.mark.parametrize("name", ["Light", "Dark"])
def test_words_and_marks_stand_out_from_what_is_behind_them(me, name):
    me.pick("View", "Theme", name)
    grounds = [theme.PAPER, theme.DESK, theme.NOTE, theme.SELECTED_WASH, theme.FIELD, theme.BUTTON]
    for ink, ground in product(
        [theme.INK, theme.MUTED, theme.GOOD, theme.BAD, theme.SELECTED], grounds
    ):
        assert contrast(ink, ground) >= 4.5, (ink.name(), ground.name())
    for value in (-1, 1):
        assert contrast(theme.INK, theme.tint(value)) >= 4.5
        assert contrast(theme.INK, theme.mix(theme.sign_colour(value), 0.48)) >= 4.5
    for ground in (theme.POSITIVE, theme.SELECTED):
        assert contrast(theme.PAPER, ground) >= 4.5
    for mark in theme.CLASS_COLOURS + [pen[0] for pen in theme.PART_PENS + theme.EARLIER_RUN_PENS]:
        assert contrast(mark, theme.PAPER) >= 3, mark.name()
    me.open_example("A step has no slope")
    me.tab("Settings")
    picture = me.window.grab().toImage()
    for label in me.window.findChildren(QLabel):
        if not label.visibleRegion().contains(QPoint()):
            continue
        ground = picture.pixelColor(label.mapTo(me.window, QPoint()))
        assert contrast(label.palette().color(label.foregroundRole()), ground) >= 4.5, label.text()
    for field in me.window.findChildren(QLineEdit):
        colours = [
            field.palette().color(QPalette.ColorGroup.Active, role)
            for role in (QPalette.ColorRole.Text, QPalette.ColorRole.Base)
        ]
        assert contrast(*colours) >= 4.5


@pytest.mark.parametrize("name", ["Light", "Dark"])
def test_a_tables_lines_can_be_seen(me, name):
    me.pick("View", "Theme", name)
    table = me.view("Samples").table
    cell, picture = table.visualRect(table.model().index(2, 0)), table.viewport().grab().toImage()
    assert contrast(picture.pixelColor(cell.right() + 1, cell.center().y()), theme.PAPER) > 1.4


def test_the_theme_follows_the_system_until_one_is_chosen(me, sit_down):
    system = QGuiApplication.styleHints().colorSchemeChanged
    system.emit(Qt.ColorScheme.Dark)
    assert brightness(me.window) < 60
    system.emit(Qt.ColorScheme.Light)
    assert brightness(me.window) > 220
    me.pick("View", "Theme", "Dark")
    system.emit(Qt.ColorScheme.Light)
    assert brightness(me.window) < 60
    me.window.close_unasked()
    looks.change(theme.Look())
    assert brightness(sit_down().window) < 60


@pytest.mark.parametrize(
    ("title", "look"),
    [*product(VARIED[1:], [theme.Look(True, 1.25)]), (VARIED[1], theme.Look(dark=True))],
    ids=str,
)
def test_a_view_that_was_open_looks_as_one_opened_after_the_change(sit_down, title, look):
    def pictures(me):
        me.window.resize(1720, 960)
        settle()
        for view, part in each_view(me):
            if view.key not in ("batching", "diagnosis"):  # which depend on timing
                for timer in part.findChildren(QTimer):
                    timer.stop()  # as if the picture had held still
                for table in part.findChildren(QTableView):
                    table.scrollToTop()
                yield view.title, pixels(part.grab().toImage())

    old = sit_down()
    begin(old, title, 0)
    dict(pictures(old))
    looks.change(look)
    switched = dict(pictures(old))
    old.window.close_unasked()
    old.window.display.set_theme("dark" if look.dark else "light")
    old.window.display.set_size(round(100 * look.zoom))
    new = sit_down()
    begin(new, title, 0)
    dict(pictures(new))  # so that it has the same tabs
    for name, picture in pictures(new):
        assert picture.shape == switched[name].shape, name
        assert (np.abs(picture - switched[name]).max(axis=2) > 40).mean() < 0.001, name


def test_changing_the_look_loses_nothing(me):
    me.open_example("XOR has no line")
    me.enter(me.cell(0, 0), "0.25")
    me.tab("Trace")
    me.push("run")
    me.pick("Edit", "Notes")
    dialog, kept = me.dialog, (me.session.selection.weight, me.window.bench.front_views)
    me.type("half a thought")
    me.window.display.set_theme("dark")
    me.window.display.set_size(150)
    settle()
    assert me.window.player.running and me.dialog is dialog and brightness(dialog) < 80
    assert dialog.focusWidget().font().pixelSize() == 20
    assert (me.session.selection.weight, me.window.bench.front_views) == kept
    me.answer("OK")
    assert "half a thought" in me.document.notes
    for _ in range(20):
        me.press("Ctrl+Z")
    assert me.session.undo_label is None and not me.session.modified


def test_pictures_stay_light_unless_asked(me, tmp_path):
    def copied():
        me.pick("Edit", "Copy a picture", "All the views")
        return pixels(QGuiApplication.clipboard().image())

    light = copied()
    me.pick("View", "Theme", "Dark")
    assert (np.abs(copied() - light).max(axis=2) > 60).mean() < 0.0005
    assert brightness(me.window) < 60
    screenshot(me.session.work, tmp_path / "a.nnsim", tmp_path / "a.png", 1366, 768)
    assert np.median(pixels(QImage(tmp_path / "a.png"))) > 220
    me.come_back()
    me.pick("View", "Theme", "Export pictures in the theme")
    assert np.median(copied()) < 60


@pytest.mark.parametrize("size", [125, 200])
def test_the_mouse_still_hits_what_it_points_at_when_enlarged(me, size):
    me.pick("View", "Size", f"{size}%")
    me.window.resize(1366 * size // 100, 768 * size // 100)
    settle()
    assert me.find("tool_add").font().pixelSize() == round(13 * size / 100)
    me.click(me.link(1, 0, 1))
    assert me.session.selection.weight == (1, 0, 1)
    me.drag(me.at(1, 1), me.at(0.5, 0.75))
    assert me.document.data.inputs[3] == pytest.approx((0.5, 0.75), abs=0.02)
    me.press(*["F8"] * 6)
    me.click(me.on_timeline(4))
    assert me.document.state.step == 4
    me.pick("View", "Size", "100%")
    assert me.find("tool_add").font().pixelSize() == QApplication.font().pixelSize() == 13


def test_the_file_dialog_s_arrows_can_be_seen_in_the_dark(me):
    me.pick("View", "Theme", "Dark")
    me.press("Ctrl+O")
    up = me.dialog.findChild(QToolButton, "toParentButton")
    arrow = up.grab().toImage()
    assert contrast(arrow.pixelColor(arrow.rect().center()), theme.DESK) >= 3
    me.press("Esc")
