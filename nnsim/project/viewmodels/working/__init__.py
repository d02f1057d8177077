"""A step or a forward pass written out with its numbers, as on a blackboard."""

from dataclasses import replace

import numpy as np

from nnsim.core.network.wiring import NeuronIndex
from nnsim.explanation.sample import Sample
from nnsim.project.sessions.layered import Session

from .chain import chain_rule
from .dropout import all_mask_lines
from .forward import forward_pass
from .lines import WorkingLine
from .place import position
from .step import StepWriter
from .summary import at_the_limit, ending, standing, verdict

__all__ = ["WorkingLine", "at_the_limit", "ending", "explain", "position", "standing", "verdict"]


@np.errstate(all="ignore")  # the terms of a network that has blown up are written as they are
def explain(
    session: Session, every_neuron: bool = False, pointed: NeuronIndex | None = None
) -> list[WorkingLine]:
    """A phase, or the last step; or, after an edit or on picking a sample, the forward pass.

    A step is written for one neuron, the selected one or else an output that changed,
    unless `every_neuron` is set. Under convolution that writes one neuron in full instead, and a
    neuron that is `pointed` at takes the place of the selected one.
    """
    document = session.document
    if reason := document.network.why_not_known:
        return [*verdict(document), WorkingLine(reason, style="quiet")]
    selection, step = session.selection, session.shown_step
    is_pointing = pointed is not None and pointed.layer > 0 and pointed != selection.neuron
    if is_pointing:  # then it has the numbers that the diagram shows
        selection = replace(selection, neuron=pointed, weight=None, inspecting=True)
    if step is not None and (phase := session.phase) is not None:
        return StepWriter(session, selection, step, every_neuron).phase(phase)
    if step is not None and not selection.inspecting:
        heading, *rest = StepWriter(session, selection, step, every_neuron).lines()
        return [heading, *verdict(document), *rest]
    heading, *rest = forward_pass(session, selection, every_neuron)
    if selection.weight and document.state.rule.gradient:
        ahead = session.step_on_run() if selection.inspecting else session.next_step
        if ahead is not None:
            sample = Sample.of(ahead, session.run.time)
            notation = document.notation.in_training(sample.network)
            rest += all_mask_lines(notation, sample)
            rest += chain_rule(notation, selection, sample, every_neuron)
    return [heading, *verdict(document), *rest]
