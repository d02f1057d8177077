"""A control keeps its own shape while it has the keyboard."""

import json

import numpy as np
import pytest
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QCheckBox, QSlider, QStyle, QStyleOptionButton, QTabBar

from nnsim.gui.appearance import theme
from nnsim.gui.widgets import focus
from tests.gui.student import settle
from tests.project.lessons.helpers import lab_file

QUESTION = {"text": "Which?", "checks": [{"check": "choice", "options": ["p", "q"], "value": 1}]}


@pytest.fixture(params=["Light", "Dark"])
def me(request, sit_down, tmp_path):
    (tmp_path / "lab.nnsim").write_text(json.dumps(lab_file(parts=[{"tasks": [QUESTION]}])))
    student = sit_down(tmp_path / "lab.nnsim")
    student.pick("View", "Theme", request.param)
    return student


def ring_of(widget):
    """The x and y of each pixel in the ring's colour, once it has the focus."""
    focus.take(widget)
    settle()
    image = widget.grab().toImage().convertToFormat(QImage.Format.Format_RGB32)
    pixels = np.frombuffer(image.constBits(), np.uint32).reshape(image.height(), -1)
    y, x = np.nonzero(pixels == theme.SELECTED.rgb())
    assert len(x) > 8
    return x, y


def test_a_radio_buttons_ring_is_round(me):
    x, y = ring_of(me.find("option_1"))
    distances = np.hypot(x - x.mean(), y - y.mean())
    assert np.ptp(x) == np.ptp(y)
    assert distances.max() < np.ptp(x) / 2 + 1  # a square's corners are 41% further out


def test_a_check_boxs_ring_is_on_its_box_and_spares_its_words(me):
    me.pick("Lessons", "Make or edit")
    box = next(box for box in me.window.findChildren(QCheckBox) if box.isVisible())
    (option := QStyleOptionButton()).initFrom(box)
    square = box.style().subElementRect(QStyle.SubElement.SE_CheckBoxIndicator, option, box)
    x, y = ring_of(box)
    assert (x.min(), y.min(), x.max(), y.max()) == square.getCoords()


def test_a_sliders_ring_is_on_its_handle_and_goes_with_it(me):
    slider = me.find("speed")
    assert isinstance(slider, QSlider)
    before, _ = ring_of(slider)
    me.press("Right", "Right")
    after, _ = ring_of(slider)
    assert np.ptp(before) == np.ptp(after) < slider.width() / 3
    assert after.min() > before.min()


def test_the_ring_of_a_row_of_tabs_underlines_the_one_in_front_and_covers_no_letter(me):
    bar = next(x for x in me.window.bench.findChildren(QTabBar) if x.isVisible() and x.count() > 1)
    x, y = ring_of(bar)
    tab = bar.tabRect(bar.currentIndex())
    assert tab.left() <= x.min() < x.max() <= tab.right() and y.min() > 0.75 * bar.height()
