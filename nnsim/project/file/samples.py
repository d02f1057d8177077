"""The key `data`."""

from dataclasses import asdict, replace
from math import prod
from typing import Literal
from weakref import WeakKeyDictionary

import msgspec
import numpy as np

from nnsim.core.data.built_in import dataset, generate
from nnsim.core.data.samples import Data, Names, Recipe
from nnsim.core.data.treatments import shifted, untreated, with_inputs_as_targets
from nnsim.core.errors import place, refusal

from .packing import compact
from .parsing import matrix_of, settings_of
from .schema import Entry, Matrix, Settings

# The recipes that format 1 knows.
_FIRST_RECIPES = (
    *("and", "or", "xor", "nand", "nor", "xnor", "clouds", "blobs", "circles", "moons", "spirals"),
    *("line", "parabola", "wave", "plane", "hill", "echo", "echo2", "parity", "digits"),
)

# Autosave writes the same data again and again.
_packed: WeakKeyDictionary[Data, dict[str, object]] = WeakKeyDictionary()


class NamesEntry(Entry, kw_only=True):
    inputs: tuple[str, ...] = ()
    targets: tuple[str, ...] = ()
    classes: tuple[str, ...] = ()


class DataEntry(Entry, kw_only=True):
    inputs: Matrix | None = None  # a recipe alone will do
    targets: Matrix | Literal["inputs"] | None = None
    labels: Matrix | None = None  # the samples' own targets, while the inputs are the targets
    names: NamesEntry | None = None
    image: tuple[int, int] | None = None
    channels: int = 1
    shift: int = 0  # `inputs` holds the pictures as they were before it
    test_rows: tuple[int, int] | None = None
    gaps: Matrix | None = None
    recipe: Settings | None = None
    lengths: list[int] | None = None


def read_data(entry: DataEntry, shape: tuple[int, int | None], levels: tuple[float, float]) -> Data:
    """`shape` counts the inputs and the targets; `levels` are what a recipe's two classes take."""
    if entry.targets == "inputs":
        own = msgspec.structs.replace(entry, targets=entry.labels)
        data = with_inputs_as_targets(_untreated(own, shape[0], None, (0.0, 1.0)))
    elif entry.labels is not None:
        raise refusal('labels: They go with "targets": "inputs". Otherwise, write them as targets.')
    else:
        data = _untreated(entry, *shape, levels)
    with place("shift"):
        return shifted(data, entry.shift)


def _untreated(
    entry: DataEntry, width: int, outputs: int | None, levels: tuple[float, float]
) -> Data:
    """With `outputs` None the targets are only labels: there may be any number, or none."""
    assert not isinstance(entry.targets, str)
    recipe = None
    if entry.recipe is not None:
        with place("recipe"):
            recipe = settings_of(Recipe, entry.recipe)
            dataset(recipe.name)
    if recipe is not None and entry.inputs is None and entry.targets is None:
        shape = dataset(recipe.name).fitting(width, outputs or 1)
        if shape != (width, outputs or shape[1]):
            raise refusal(
                "recipe: {name} cannot be made for this network's shape.", name=recipe.name
            )
        return generate(recipe, *shape, levels)
    if entry.inputs is None or (entry.targets is None and outputs):
        raise refusal(
            'The key "{key}" is missing.', key="inputs" if entry.inputs is None else "targets"
        )
    inputs = matrix_of("inputs", entry.inputs, None, width)
    targets = np.empty((len(inputs), 0))
    if entry.targets is not None:
        targets = matrix_of("targets" if outputs else "labels", entry.targets, None, outputs)
    lengths = np.array(entry.lengths) if entry.lengths else None
    names = Names(*msgspec.structs.astuple(entry.names)) if entry.names else Names()
    test_rows = entry.test_rows and (entry.test_rows[0] - 1, entry.test_rows[1])
    gaps = None if entry.gaps is None else matrix_of("gaps", entry.gaps, *inputs.shape)
    if gaps is not None and not np.isin(gaps, [0, 1]).all():
        raise refusal("gaps: Write 1 for a cell that was filled and 0 for any other.")
    filled = None if gaps is None else gaps == 1
    if entry.image and entry.channels * prod(entry.image) != width:
        raise refusal(
            "An image's rows times its columns, times its channels, must be {shape}.",
            shape=width,
        )
    return Data(inputs, targets, recipe, lengths, names, entry.image, test_rows, filled)


def data_keys(data: Data) -> Settings:
    entry: Settings = {} if data.recipe is None else {"recipe": asdict(data.recipe)}
    own = data.names
    if data.labels is not None and data.labels.targets.size:
        own = replace(data.labels.names, inputs=own.inputs)
    if data.lengths is not None:
        entry["lengths"] = data.lengths
    if names := {key: each for key, each in asdict(own).items() if each}:
        entry["names"] = names
    if data.image is not None:
        entry["image"] = data.image
    if data.shape and data.shape.channels > 1:
        entry["channels"] = data.shape.channels
    if data.shifted_by:
        entry["shift"] = data.shifted_by
    if data.test_rows is not None:
        entry["test_rows"] = data.test_rows[0] + 1, data.test_rows[1]
    return entry | _matrices(data)


def needs_format_2(data: Data) -> bool:
    return (
        data.gaps is not None
        or data.shifted_by > 0
        or data.targets_are_inputs
        or (data.shape is not None and data.shape.channels > 1)
        or (data.recipe is not None and data.recipe.name not in _FIRST_RECIPES)
    )


def _matrices(data: Data) -> dict[str, object]:
    if data not in _packed:
        plain = untreated(data)
        matrices = {"inputs": plain.inputs}
        if not data.targets_are_inputs or plain.targets.size:
            matrices["labels" if data.targets_are_inputs else "targets"] = plain.targets
        if data.gaps is not None:
            matrices["gaps"] = data.gaps.view(np.uint8)
        _packed[data] = {key: compact(matrix) for key, matrix in matrices.items()}
        if data.targets_are_inputs:
            _packed[data]["targets"] = "inputs"
    return _packed[data]
