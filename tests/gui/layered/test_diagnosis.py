import pytest
from PySide6.QtCore import QPointF

from nnsim.core.network.wiring import NeuronIndex
from nnsim.gui.layered.panels.diagnosis import DiagnosisView
from nnsim.gui.layered.panels.evidence import hull_pixels
from nnsim.project.diagnosis import KINDS
from nnsim.project.edits import weight_edits
from tests.convolutional import Filters
from tests.documents import XOR, gate
from tests.faults import FAULTY, lines, two_layers


def answer(me):
    view = me.window.bench.view(DiagnosisView)
    me.qtbot.waitUntil(lambda: view.isVisible() and not view.busy, timeout=30_000)
    return me.find("diagnosis_heading").text()


def ask(me, document):
    me.start_from(document)
    me.press("Ctrl+Shift+D")
    return answer(me)


def test_the_first_screen_has_no_tab_and_asking_gives_the_margin(me):
    assert "Diagnosis" not in me.tabs
    me.pick("Train", "Why isn't it learning?")
    assert answer(me) == "No fault found"
    words = me.find("diagnosis_words").text()
    assert "margin of 0.354" in words and "at most 51 mistakes" in words
    assert not me.find("remedy_1").isVisible()


def test_a_cycling_run_brings_the_tab_and_one_click_lets_xor_be_learned(me):
    me.start_from(gate(XOR))
    me.run_flat_out()
    me.tab("Diagnosis")
    assert answer(me) == "Not linearly separable"
    me.click("remedy_1")
    assert answer(me) == "No fault found" and me.document.network.depth == 2
    me.press("Ctrl+Z")
    assert answer(me) == "Not linearly separable"
    me.click("remedy_1")
    me.run_flat_out()
    assert me.document.state.score.wrong == 0


def test_a_click_on_the_evidence_selects_it_everywhere(me):
    ask(me, gate(XOR))
    view, picture = me.window.bench.view(DiagnosisView), me.find("diagnosis_picture")
    pixels = hull_pixels(picture.area, view.finding.picture, me.document.state)
    me.click((picture, QPointF(*pixels[2]).toPoint()))
    assert me.session.selection.sample == 2 and me.find("evidence_3").isChecked()
    me.click("evidence_2")
    assert me.session.selection.sample == 1 and not view.busy
    ask(me, FAULTY["ReLUs that are off"][1]())
    me.click("evidence_2")
    assert me.session.selection.neuron == NeuronIndex(1, 1)


def test_several_findings_are_shown_in_turn(me):
    assert ask(me, two_layers(y=[-1, 1, 1, -1], f="identity")) == "Targets are out of reach"
    me.click("next_finding")
    assert answer(me) == "Linear layers act as one"
    me.click("remedy_1")
    assert answer(me) == "Targets are out of reach" and not me.find("next_finding").isVisible()


def test_a_remedy_for_an_earlier_document_is_not_offered(me):
    ask(me, gate(XOR))
    me.push("step")
    assert not me.find("remedy_1").isVisible()
    me.tab("Working")
    assert not me.window.bench.view(DiagnosisView).busy
    me.press("Ctrl+Shift+D")
    assert answer(me) == "Not linearly separable"


@pytest.mark.parametrize("name", {kind: name for name, (kind, _) in FAULTY.items()}.values())
def test_each_kind_fits_the_panel_and_its_remedy_clears_it(me, name):
    kind, make = FAULTY[name]
    assert ask(me, make()) == KINDS[kind].title
    words, remedies = me.find("diagnosis_words"), [me.find(f"remedy_{k}") for k in (1, 2)]
    assert words.height() <= words.parent().height()
    assert all(r.width() >= r.sizeHint().width() for r in remedies if r.isVisible())
    me.click("remedy_1")
    assert answer(me) == "No fault found"


def test_a_filter_is_shown_by_its_number_and_one_click_mends_it(me):
    doc = weight_edits.initialise(lines(Filters(2, (3, 3))), method="constant", value=0.1)
    assert ask(me, doc) == "Hidden neurons are alike"
    assert me.find("evidence_2").text() == "filter 2"
    me.click("evidence_2")
    assert me.session.selection.neuron == NeuronIndex(1, 4)
    me.click("remedy_1")
    assert answer(me) == "No fault found"
