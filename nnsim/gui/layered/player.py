"""Plays a layered network's training."""

from PySide6.QtCore import Signal

from nnsim.core.training.preconditions import misfit
from nnsim.gui.base.hub import Hub
from nnsim.gui.training.player import SteppingPlayer
from nnsim.project.documents.layered import Document
from nnsim.project.edits import training
from nnsim.project.viewmodels import automatic
from nnsim.project.viewmodels.working import at_the_limit

from .scorer import BackgroundScorer


class TrainingPlayer(SteppingPlayer):
    blocked = Signal()  # the rule does not fit, and the working panel says why

    _hub: Hub

    def __init__(self, hub: Hub) -> None:
        super().__init__(hub)
        self._scorer = BackgroundScorer(hub)

    def suited_speed(self, played: int) -> float:
        return automatic.speed(self._hub.document.state, played)

    def available(self) -> dict[str, bool]:
        return super().available() | {"phase": self._hub.document.state.rule.gradient}

    def shut_down(self) -> None:
        super().shut_down()
        self._scorer.shut_down()

    def _is_blocked(self) -> bool:
        if blocked := misfit(self._hub.document.state) is not None:
            self.blocked.emit()
        return blocked

    def _reset_edit(self, document: Document) -> Document:
        return training.reset(document)

    def _at_the_limit(self) -> str:
        return at_the_limit(self._hub.document.state)

    def _should_stop_by_itself(self) -> bool:
        """Run on weights that are known to cycle, or past a stop setting, means "let me watch"."""
        document = self._hub.document
        return document.outcome != "cycling" and document.stop is None
