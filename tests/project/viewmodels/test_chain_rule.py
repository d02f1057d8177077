"""A gradient step in phases, and the chain rule for one weight."""

import math
import re

import numpy as np
import pytest
from pytest import approx

import nnsim
from nnsim.core.network.wiring import WeightIndex
from nnsim.explanation.phases import phases
from nnsim.project.edits import settings_edits, weight_edits
from nnsim.project.sessions.layered import Session
from nnsim.project.viewmodels.working import explain
from tests.core.networks import opened, random_file
from tests.documents import document, gate, layer, parameters, plain


def value(text):
    """Of a written sum."""
    python = re.sub(r"ln ([0-9.e−]+|\(.*?\))", r"log(\1)", text)
    for old, new in (("−", "-"), ("·", "*"), ("²", "**2"), ("½(", ".5*("), ("2(", "2*(")):
        python = python.replace(old, new)
    return eval(python, {"log": math.log})


def figure(line):
    """What a line comes to, after checking that its sum gives that."""
    *_, numbers, result = re.split(" = |: |^= ", line.text)
    assert value(numbers) == approx(value(result), rel=3e-3, abs=2e-4), line.text
    return value(result)


def written(number):
    return approx(number, rel=6e-4, abs=1e-9)


def starting(lines, *beginnings):
    return [line for line in lines if line.text.startswith(beginnings)]


def small(activations, kinds=(), loss="half_squared", **settings):
    doc = opened(random_file(4, activations, kinds, loss, lengths=(3, 1)))
    if "softmax" in activations:
        doc = nnsim.set_data(doc, doc.data.inputs, [[0, 1], [1, 0], [0, 1]])
    return nnsim.set_training(doc, learning_rate=0.1, **settings)


NETWORKS = {
    "online": lambda: small(["sigmoid", "sigmoid"], batch_size=1),
    "squared, summed": lambda: small(["leaky_relu", "identity"], ["sum"], "squared", momentum=0.5),
    "softmax": lambda: small(["tanh", "softmax"], [], "cross_entropy"),
    "cut shortcuts": lambda: small(["tanh"] * 3, ["shortcuts", "masked", "fixed bias"]),
    "recurrent": lambda: small(["tanh", "tanh"], ["recurrent"]),
    "recurrent, cross-entropy": lambda: small(["tanh", "sigmoid"], ["recurrent"], "cross_entropy"),
    "adam, penalties": lambda: small(["tanh"], ["l1", "l2", "features"], optimiser="adam"),
    "adaline": lambda: small(["sign"], rule="delta"),
    "threshold": lambda: settings_edits.set_bias_form(
        small(["tanh", "sigmoid"], ["l2"]), "threshold"
    ),
}


@pytest.mark.parametrize("name", NETWORKS)
def test_every_weights_chain_rule_multiplies_out_to_the_records_gradient(name):
    session = Session(nnsim.train(NETWORKS[name](), steps=2).document)
    step, notation = session.last_step, session.document.notation
    for k, each in enumerate(step.before.network.layers, start=1):
        for cell, learns in np.ndenumerate(each.trainable):
            session.select_weight(at := WeightIndex(k, *cell))
            lines, sign = explain(session), notation.sign(at)
            chain = starting(lines, "= ", "Over", "With")
            assert bool(chain) == learns
            if learns:
                gradient = written(sign * step.gradients[k - 1][cell])
                (check,), (update,) = starting(lines, "(E(w+h)"), starting(lines, "Δ")
                assert list(map(figure, chain))[-1] == gradient
                assert (figure(check), check.remark) == (gradient, "agrees")
                assert figure(update) == written(sign * step.changes[k - 1][cell])


@pytest.mark.parametrize("name", NETWORKS)
def test_each_phase_writes_the_next_steps_own_figures_for_each_sample(name):
    session = Session(start := NETWORKS[name]())
    step = nnsim.train(start, steps=1).document.segment.step(1)
    losses = start.state.evaluation.losses(step.signals.z[-1], step.signals.a[-1], step.y)
    for kind, k in (order := phases(start.state))[:-1]:
        for column, sample in enumerate(step.samples.tolist()):
            session.set_phase(order[order.index((kind, k))])
            session.select_sample(sample)
            lines = explain(session)
            if kind == "forward":
                sums = [value(line.text.split(" = ")[-1]) for line in starting(lines, "z")]
                assert sums == written(step.signals.z[k - 1][:, column])
            elif kind == "loss":
                assert figure(*starting(lines, "E")) == written(losses[column])
            else:
                deltas = list(map(figure, starting(lines, "δ")))
                assert deltas == written(step.deltas[k - 1][:, column])
    assert session.document is start


def test_the_phases_go_forward_then_back():
    assert phases(nnsim.new([2, 3, 1]).state) == [
        *[("forward", 1), ("forward", 2), ("loss", 2)],
        *[("backward", 2), ("backward", 1), ("update", 0)],
    ]
    assert [phase.kind for phase in phases(gate().state)] == ["forward", "loss", "update"]


def test_the_last_phase_is_the_update_of_the_step_that_was_walked():
    session = Session(small(["tanh", "sigmoid"]))
    first, *_, last = phases(session.document.state)
    session.set_phase(first)
    walked = session.shown_step
    session.apply("Step", lambda doc: nnsim.train(doc, steps=1).document)
    assert session.phase is None
    session.set_phase(last)
    assert explain(session)[0].text.startswith("Step 1, phase 6 of 6")
    assert parameters(session.document) == parameters(walked.after)


def test_a_walk_ends_when_the_network_can_no_longer_be_trained():
    session = Session(small(["tanh", "sigmoid"]))
    session.set_phase(phases(session.document.state)[3])
    session.apply("Step function", weight_edits.set_activation, 1, "step")
    assert (session.phase, session.next_step) == (None, None)


def one_neuron(weight, activation, **settings):
    start = document(layer([[weight]], [0], activation), x=[[2]], y=[1], **settings)
    session = Session(start)
    session.select_weight(WeightIndex(1, 0, 0))
    return session


def test_the_chain_rule_as_on_a_blackboard():
    assert plain(explain(one_neuron(0, "sigmoid")))[-3:-1] == [
        "Chain  ∂E/∂w₁ = ∂E/∂ŷ · ∂ŷ/∂z · ∂z/∂w₁",
        "= (−0.5)·0.25·2 = −0.25",
    ]


def test_the_check_admits_that_it_differs_at_relus_corner():
    assert explain(one_neuron(0, "relu"))[-1].remark.startswith("differs")


def test_adams_running_means_are_written_out():
    session = one_neuron(0, "sigmoid", optimiser="adam")
    session.apply("Step", lambda doc: nnsim.train(doc, steps=2).document)
    moments = session.document.state.memory.values
    means = starting(explain(session), "m = ", "v = ")
    assert list(map(figure, means)) == written([moments["m"][0], moments["v"][0]])
    assert [line.result for line in means] == ["m′ = m/0.19", "v′ = v/0.001999"]
