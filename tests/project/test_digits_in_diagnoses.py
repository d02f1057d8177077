"""A diagnosis gives its numbers briefly, and never reports a change from a number to itself."""

import re

import pytest

from nnsim.project.diagnosis import diagnose
from tests.documents import document, layer
from tests.faults import FAULTY, LINE

NUMBER = r"−?[0-9]+(?:\.[0-9]+)?(?:e−?[0-9]+)?"


@pytest.mark.parametrize("name", FAULTY)
def test_a_findings_numbers_are_short_and_its_changes_show(name):
    for finding in diagnose(FAULTY[name][1]()):
        text = " ".join([finding.message, *(fix.label for fix in finding.fixes)])
        assert not re.search(r"\.0*[1-9][0-9]{6}", text)
        assert not re.search(rf"from ({NUMBER}) to \1(?![0-9]|\.[0-9])", text)


@pytest.mark.parametrize(
    ("rate", "words"),
    [(1e-8, "is 20.5, and in a trial"), (1e-14, "is 20.5, and a trial of")],
)
def test_a_loss_that_hardly_falls_is_not_said_to_go_to_what_it_is(rate, words):
    start = document(layer([[0]], [0], "identity"), **LINE, learning_rate=rate)
    message = diagnose(start)[0].message
    assert words in message and "only to 20.5." not in message
