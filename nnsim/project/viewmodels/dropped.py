"""The neurons that the step on show dropped, which the diagram greys."""

from nnsim.core.arrays import Flags
from nnsim.project.sessions.layered import Session


def dropped(session: Session, layer: int) -> Flags | None:
    """For the sample that is written out. None where no step is on show, as for a probe."""
    if layer not in session.document.network.dropouts or session.selection.inspecting:
        return None
    step = session.next_step if session.restraint.predicting else session.shown_step
    if step is None:
        return None
    flags: Flags = step.signals.masks[layer][:, session.column(step)] == 0
    return flags
