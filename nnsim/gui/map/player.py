"""Plays a map's training."""

from nnsim.gui.training.player import SteppingPlayer
from nnsim.language import tr
from nnsim.project.documents.map import MapDocument
from nnsim.project.edits import map_edits
from nnsim.project.viewmodels.working.map import at_the_limit

from .hub import MapHub


class MapPlayer(SteppingPlayer):
    _hub: MapHub
    wording = {  # noqa: RUF012
        "step": (tr("&Step"), tr("Move the winner and its neighbours towards the next sample")),
        "phase": (
            tr("P&hase"),
            tr("Take the next step in parts: the distances, the winner, its neighbours, the move"),
        ),
        "reset": (tr("Rese&t"), tr("Return to step 0 and the starting prototypes")),
    }

    def suited_speed(self, played: int) -> float:
        """The grid unfolds in the first few steps, so it starts slowly and then gathers pace."""
        per_epoch = self._hub.document.state.batches.per_epoch
        first, last = (2, 30) if per_epoch <= 16 else (10, 1000)
        return min(max(first, played), last)

    def _is_blocked(self) -> bool:
        if reason := self._hub.document.state.obstacle:
            self._hub.refused.emit(reason)
        return bool(reason)

    def _reset_edit(self, document: MapDocument) -> MapDocument:
        return map_edits.reset(document)

    def _at_the_limit(self) -> str:
        return at_the_limit(self._hub.document.state)
