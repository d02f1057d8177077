"""Follows recall from the probe until it comes to rest."""

from math import inf
from typing import ClassVar

from nnsim.gui.base.player import Player
from nnsim.language import tr
from nnsim.project.documents.hopfield import HopfieldDocument

from .hub import HopfieldHub


class RecallPlayer(Player):
    _hub: HopfieldHub
    wording: ClassVar = {
        "step": (tr("&Step"), tr("Update the next unit, or all of them if they go together")),
        "epoch": (tr("Sw&eep"), tr("Finish this pass through all the units")),
        "reset": (tr("Rese&t"), tr("Return to the probe")),
    }

    def available(self) -> dict[str, bool]:
        begun = self._hub.document.step > 0
        return {"back": begun, "reset": begun, "phase": False}

    def step(self) -> None:
        self.pause()
        self._advance(tr("Step"), 1)

    def epoch(self) -> None:
        self.pause()
        document = self._hub.document
        self._advance(tr("Sweep"), document.recall.sweep - document.step % document.recall.sweep)

    def run(self) -> None:
        self._begin()

    def back(self) -> None:
        self.seek(self._hub.document.step - 1)

    def reset(self) -> None:
        self.seek(0)

    def seek(self, step: int) -> None:
        self.pause()
        self._hub.session.seek(step)

    def _advance(self, label: str, steps: int) -> None:
        document = self._hub.document
        if document.outcome is not None:
            self._hub.refused.emit(tr("Recall has ended. Press Reset, or change the probe."))
        self._hub.apply(label, HopfieldDocument.advanced, document.step + steps, gesture=self._run)

    def _tick(self) -> None:
        self._aim(document := self._hub.document)
        steps = document.recall.length if self.speed == inf else self._due()
        if goal := self._goal:
            steps = goal.recall_until(document.step + steps) - document.step
        self._advance(tr("Run"), steps)
        if goal and goal.reached == self._hub.document.step:
            self._stop_at_goal(goal)
        elif self._hub.document.outcome is None:
            self._schedule()
        else:
            self.pause()
