"""A course of three lessons that a test may change, as a later release would."""

import json
import shutil

import pytest

from nnsim.project.lessons import course

ONE, GATES, HOPFIELD = "1. One neuron", "3. Gates by hand", "13. Hopfield memory"


@pytest.fixture
def short_course(tmp_path, monkeypatch):
    (folder := tmp_path / "shipped").mkdir()
    for title in (ONE, GATES, HOPFIELD):
        shutil.copy(course.first_edition()[title], folder)
    monkeypatch.setattr(course, "resource", lambda name: folder)
    return folder


def revise(title, change):
    """`change` is given the lesson's keys."""
    path = course.course()[title]
    keys = json.loads(path.read_text("utf-8"))
    change(keys["lesson"])
    path.write_text(json.dumps(keys), "utf-8")
