"""What can be scored with no network: always give the commonest class, or the mean."""

import numpy as np

from nnsim.core.data.split import PARTS
from nnsim.core.training.scores import Score, with_r2
from nnsim.core.training.state import State


def baseline(state: State, part: str) -> Score:
    """The answer is taken from the training part, and scored on `part`, which has samples."""
    targets, classes = state.data.targets, state.classes
    seen, y = targets[state.split.training_rows].T, targets[state.split.part == PARTS.index(part)].T
    if classes is None:
        with np.errstate(all="ignore"):  # a target may not vary
            return with_r2(Score(y.shape[1]), y - seen.mean(axis=1, keepdims=True), y)
    _, firsts, counts = np.unique(classes.of(seen), return_index=True, return_counts=True)
    answers = np.broadcast_to(seen[:, [firsts[counts.argmax()]]], y.shape)
    return Score(y.shape[1], wrong=int(np.count_nonzero(~classes.right(answers, y))))
