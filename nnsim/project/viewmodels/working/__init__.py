"""A step or a forward pass written out with its numbers, as on a blackboard."""

from nnsim.project.sessions.layered import Session

from .chain import chain_rule
from .forward import forward_pass
from .lines import WorkingLine
from .step import StepWriter
from .summary import at_the_limit, ending, position, standing, verdict

__all__ = ["WorkingLine", "at_the_limit", "ending", "explain", "position", "standing", "verdict"]


def explain(session: Session, every_neuron: bool = False) -> list[WorkingLine]:
    """A phase, or the last step; or, after an edit or on picking a sample, the forward pass.

    A step is written for one neuron, the selected one or else an output that changed,
    unless `every_neuron` is set. A network that is not dense gets only its verdict.
    """
    document = session.document
    if reason := document.network.why_not_dense:
        return [*verdict(document), WorkingLine(reason, style="quiet")]
    selection, step = session.selection, session.shown_step
    if step is not None and (phase := session.phase) is not None:
        return StepWriter(session, step, every_neuron).phase(phase)
    if step is not None and not selection.inspecting:
        heading, *rest = StepWriter(session, step, every_neuron).lines()
        return [heading, *verdict(document), *rest]
    heading, *rest = forward_pass(session, every_neuron)
    if selection.weight and document.state.rule.gradient:
        ahead = session.step_on_run() if selection.inspecting else session.next_step
        if ahead is not None:
            rest += chain_rule(session, ahead, session.run.time)
    return [heading, *verdict(document), *rest]
