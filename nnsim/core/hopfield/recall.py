"""A Hopfield network's way from a probe to rest. It is short, so all of it is kept."""

from bisect import bisect_right
from functools import cached_property

import numpy as np

from nnsim.core.arrays import Array, Flags
from nnsim.core.limits import MAX_SWEEPS

from .network import STATES, Hopfield


class Recall:
    """A step updates one unit or, synchronously, all of them."""

    def __init__(self, network: Hopfield, probe: Flags) -> None:
        self.network = network
        self.sweep = 1 if network.update == "sync" else network.size  # in steps
        # The steps that changed the state, each with the state and the energy that it left.
        self.changes, self._states, self.energies = [0], [probe], [network.energy(probe)]
        self.length, self._ending = 0, "limit"
        if network.update == "sync":
            self._all_at_once()
        else:
            self._one_at_a_time()

    def _note(self, on: Flags, energy: float) -> None:
        self.changes.append(self.length)
        self._states.append(on)
        self.energies.append(energy)

    def _all_at_once(self) -> None:
        while self.length < MAX_SWEEPS:
            self.length += 1
            on = self.network.next(self._states[-1])
            if np.array_equal(on, self._states[-1]):
                self._ending = "rest"
                return
            self._note(on, self.network.energy(on))
            if len(self._states) > 2 and np.array_equal(on, self._states[-3]):
                self._ending = "cycle"
                return

    def _one_at_a_time(self) -> None:
        network, (low, high) = self.network, STATES[self.network.states]
        weights, noise, s = network.weights, network.noise, network.values(self._states[0])
        for sweep in range(MAX_SWEEPS):
            for i in network.sweep(sweep).tolist():
                self.length += 1
                net = float(weights[i] @ s)
                if abs(net) <= noise[i]:
                    net, new = 0.0, high if network.at_zero == "high" else s.item(i)
                else:
                    new = high if net > 0 else low
                if change := new - s.item(i):
                    s[i] = new
                    drop = change * net + change**2 * weights.item(i, i) / 2
                    self._note(s == high, round(self.energies[-1] - drop, 9) + 0.0)
            if self.changes[-1] <= self.length - network.size:
                self._ending = "rest"
                return

    def state(self, step: int) -> Flags:
        return self._states[bisect_right(self.changes, step) - 1]

    def energy(self, step: int) -> float:
        return self.energies[bisect_right(self.changes, step) - 1]

    def unit(self, step: int) -> int | None:
        """The unit that step number `step` updates; None if it updates all."""
        if self.network.update == "sync":
            return None
        sweep, place = divmod(step - 1, self.sweep)
        return int(self.network.sweep(sweep)[place])

    @cached_property
    def overlaps(self) -> Array:
        """A row for each of `changes`, a column for each memory."""
        return self.network.overlaps(np.array(self._states))

    @property
    def outcome(self) -> str:
        """stored, inverse, spurious, cycle or limit."""
        if self._ending != "rest":
            return self._ending
        last = self.overlaps[-1]
        return "stored" if (last == 1).any() else "inverse" if (last == -1).any() else "spurious"

    @property
    def nearest(self) -> int | None:
        """The memory that the last state is, or else is most like, or the inverse of."""
        last = self.overlaps[-1]
        likeness = np.abs(last) + 1e-9 * last  # in a tie, a memory goes before an inverse
        return int(likeness.argmax()) if len(last) else None
