"""A picture of a view has the view in it, and nothing that is only there to be used."""

import re
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QComboBox,
    QHeaderView,
    QLineEdit,
    QWidget,
)

from nnsim.gui.layout.gap import GapHandle
from nnsim.gui.widgets import focus
from nnsim.gui.widgets.snapshot import SHARPNESS, image_of, save_picture
from tests.gui.student import settle
from tests.gui.touring import VARIED, begin, each_view

CONTROLS = (
    QAbstractButton,
    QAbstractSlider,
    QComboBox,
    QHeaderView,
    QLineEdit,
    focus.Ring,
    GapHandle,
)


class Painted(QObject):
    """Notes which controls are painted."""

    def __init__(self, within):
        super().__init__()
        self.controls = []
        for widget in within.findChildren(QWidget):
            if isinstance(widget, CONTROLS):
                widget.installEventFilter(self)

    def eventFilter(self, widget, event):
        if event.type() == QEvent.Type.Paint:
            self.controls.append(widget.objectName() or type(widget).__name__)
        return False


def pixels(image):
    return np.frombuffer(image.constBits(), np.uint32).reshape(image.height(), -1).copy()


@pytest.mark.parametrize("title", VARIED)
def test_no_control_is_painted_into_any_view_in_any_format(me, title, tmp_path):
    begin(me, title)
    bench, pictured = me.window.bench, 0
    for view, _ in each_view(me):
        if view in bench.views_to_picture():
            for stop in focus.stops(view)[:1]:
                focus.take(stop)
            settle()
            painted = Painted(view)
            for suffix in ("png", "svg", "pdf"):
                save_picture(view, tmp_path / f"picture.{suffix}")
            assert painted.controls == [], view.title
            assert len(np.unique(pixels(QImage(str(tmp_path / "picture.png"))))) > 2, view.title
            pictured += 1
    assert pictured >= 6


def test_the_controls_are_on_screen_afterwards_but_not_in_the_picture_of_all_the_views(me):
    bench = me.window.bench
    painted = Painted(bench)
    image_of(bench)
    assert painted.controls == []
    bench.grab()
    assert {"weights_mode", "GapHandle"} <= set(painted.controls)


def test_the_picture_of_all_the_views_leaves_out_the_side_panel(me):
    me.tab("Settings")
    me.pick("Edit", "Copy a picture", "All the views")
    bench, picture = me.window.bench, pixels(QGuiApplication.clipboard().image())
    side = bench.cards[0].geometry()
    is_cropped = picture.shape[1] <= SHARPNESS * (bench.width() - side.width())
    place = picture[: SHARPNESS * side.height(), : SHARPNESS * side.width()]
    assert side.topLeft().isNull() and (is_cropped or len(np.unique(place)) == 1)
    assert len(np.unique(picture)) > 100


def test_the_focus_leaves_no_mark(me):
    begin(me, "Generated digits")
    me.view("Picture")
    view = next(view for view in me.window.bench.views_to_picture() if view.key == "pad")
    plain = image_of(view)
    focus.take(me.find("pad"))
    me.press("Alt+Down")
    assert me.find("pad").findChild(focus.Ring) and image_of(view) == plain


def test_a_table_that_scrolls_has_blank_paper_where_its_bars_were(me):
    begin(me, "Generated digits")
    me.view("Samples")
    table = me.find("samples")
    assert table.verticalScrollBar().isVisible() and table.horizontalScrollBar().isVisible()
    picture, cells = (
        pixels(image_of(table.parentWidget(), table.geometry())),
        table.viewport().geometry(),
    )
    assert set(picture[SHARPNESS * cells.top() :, SHARPNESS * (cells.right() + 1) :].flat) == {
        0xFFFFFFFF
    }
    assert set(picture[SHARPNESS * (cells.bottom() + 1) :].flat) == {0xFFFFFFFF}


def words_in(view, folder):
    save_picture(view, folder / "picture.svg")
    return [
        x.strip()
        for x in re.findall(r">([^<]+)</text>", (folder / "picture.svg").read_text("utf-8"))
    ]


def test_a_box_that_says_what_is_shown_becomes_plain_words(me, tmp_path):
    words = words_in(me.window.bench, tmp_path)
    assert {"Network", "Input space", "Weights", "x₁", "b"} <= set(words)
    assert not {"Fit", "Samples", "+ layer"} & set(words)


def test_a_picture_does_not_enter_a_half_typed_number(me):
    before = me.document
    me.tab("Settings")
    me.fill("batch_size", "2")
    image_of(me.window.bench)
    assert me.document is before and me.find("batch_size").hasFocus()


@pytest.mark.parametrize("title", VARIED)
def test_no_picture_says_what_to_click(me, title, tmp_path):
    begin(me, title, 0)
    for view, _ in each_view(me):
        if view in me.window.bench.views_to_picture() and view.key != "diagnosis":  # it is advice
            words = " ".join(words_in(view, tmp_path))
            assert not re.findall(r"\b(?:Click|Drag|Press|Select) .*", words), view.title


def test_a_picture_keeps_what_explains_the_plot(me, tmp_path):
    begin(me, "Fitting a line")
    view = me.view("Error surface")
    assert "Darker is higher." in words_in(view, tmp_path) and "Click" in view.words.text()


def numbers_in(text):
    return np.array(re.findall(r"-?[\d.]+(?:e[-+]?\d+)?", text), float)


def test_a_drawing_s_clips_lie_over_what_they_clip(me, tmp_path):
    """Qt's own reader of SVG ignores clips, and a browser does not."""
    begin(me, "Perceptron learns AND")
    bench = me.window.bench
    view = bench.pictures()["All the views"]
    save_picture(view, tmp_path / "all.svg", bench.area_to_picture(view))
    drawing, kept = ElementTree.parse(tmp_path / "all.svg"), set()
    for clipped in drawing.iterfind(".//{*}g[@clip-path]"):
        outline = drawing.find(f".//*[@id='{clipped.get('clip-path')[5:-1]}']/{{*}}path")
        corners = numbers_in(outline.get("d")).reshape(-1, 2)
        for group in clipped.iterfind("{*}g"):
            matrix = numbers_in(group.get("transform")).reshape(3, 2)
            for text in group.iterfind("{*}text"):
                place = np.array([float(text.get("x")), float(text.get("y")), 1]) @ matrix
                if (corners.min(0) <= place).all() and (place <= corners.max(0)).all():
                    kept.add(text.text.strip())
    assert {"bias", "ŷ", "Before", "step 2"} <= kept


def test_a_drawing_keeps_a_picture_s_pixels_sharp(me, tmp_path):
    begin(me, "A filter by hand")
    save_picture(me.view("Picture"), tmp_path / "picture.svg")
    image = ElementTree.parse(tmp_path / "picture.svg").find(".//{*}image")
    assert image.get("style") == "image-rendering:pixelated"


@pytest.mark.parametrize("title", ["Samples", "Trace"])
def test_a_drawing_cuts_a_half_hidden_row_off_where_the_table_does(me, title, tmp_path):
    begin(me, "Three spirals with Adam", 30)
    view = me.view(title)
    me.rest()
    table = view.table
    row = table.rowAt(table.viewport().height() - 1)
    words = words_in(view, tmp_path)
    drawing = ElementTree.parse(tmp_path / "picture.svg")
    (inset,) = drawing.findall("{*}g[@transform]")
    corner = table.viewport().mapTo(view, table.viewport().rect().topLeft())
    assert tuple(numbers_in(inset.get("transform"))) == corner.toTuple()
    outline = drawing.find(f".//*[@id='{inset[0].get('clip-path')[5:-1]}']/{{*}}path")
    assert tuple(numbers_in(outline.get("d"))[4:6]) == table.viewport().size().toTuple()
    cut = [text.text.strip() for text in inset.iterfind(".//{*}text")]
    cell = table.model().index(row, 2 if title == "Trace" else 0).data()
    assert cut.count(cell) == words.count(cell) > 0
    names = [each.get("id") for each in drawing.iterfind(".//*[@id]")]
    assert len(names) == len(set(names))
