"""What can be done to any samples, and taken back: shifting pictures, and targets = inputs."""

from dataclasses import replace

import numpy as np

from nnsim.core.arrays import Array
from nnsim.core.errors import refusal, require_range
from nnsim.core.shape import Shape
from nnsim.language import tr

from .samples import Data, Labels, Names, Shift


def largest_shift(data: Data) -> int:
    return min(data.image) // 3 if data.image else 0


def shifted(data: Data, pixels: int) -> Data:
    """Each picture moved from its own place, at random, by up to `pixels` across and down."""
    if pixels == data.shifted_by:
        return data
    if data.shape is None:
        raise refusal("Only pictures can be shifted, and these inputs are not pictures.")
    require_range(tr("The shift"), pixels, 0, largest_shift(data))
    before = data.inputs if data.shift is None else data.shift.before
    if not pixels:
        return replace(data, inputs=before)
    after = _moved(before, data.shape, pixels)
    return replace(data, inputs=after, shift=Shift(pixels, before, after))


def _moved(inputs: Array, shape: Shape, most: int) -> Array:
    """What leaves the picture is lost. The gap takes the middle shade of the picture's rim."""
    pictures = inputs.reshape(-1, *shape)
    edges = [pictures[..., 0, :], pictures[..., -1, :], pictures[..., 0], pictures[..., -1]]
    rim = np.sort(np.concatenate(edges, axis=-1), kind="stable")
    moved = np.empty_like(pictures)
    moved[...] = rim[..., rim.shape[-1] // 2, None, None]
    # A picture keeps its direction as `most` grows. Files depend on these very numbers.
    draws = np.random.default_rng([0, 0, 2]).random((len(pictures), 2))
    offsets = np.floor(draws * (2 * most + 1)).astype(int) - most
    for old, new, (down, across) in zip(pictures, moved, offsets.tolist(), strict=True):
        new[:, _part(down), _part(across)] = old[:, _part(-down), _part(-across)]
    moved.flags.writeable = False
    return moved.reshape(inputs.shape)


def _part(by: int) -> slice:
    """Of a side: the places that are still covered after a move."""
    return slice(by, None) if by >= 0 else slice(by)


def with_inputs_as_targets(data: Data, on: bool = True) -> Data:
    """The targets that it had are kept as labels, and come back when this is switched off."""
    if on == data.targets_are_inputs:
        return data
    if data.labels is not None:
        names = replace(data.labels.names, inputs=data.names.inputs)
        return replace(data, targets=data.labels.targets, names=names, labels=None)
    labels = Labels(data.targets, replace(data.names, inputs=()))
    return replace(data, names=Names(data.names.inputs), labels=labels)


def untreated(data: Data) -> Data:
    return with_inputs_as_targets(shifted(data, 0), False)


def treated_like(data: Data, other: Data) -> Data:
    """As far as it can be: only pictures are shifted."""
    data = shifted(data, min(other.shifted_by, largest_shift(data)))
    return with_inputs_as_targets(data) if other.targets_are_inputs else data
