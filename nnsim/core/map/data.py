"""The built-in data that suits a map: some of its own, and some that networks learn too."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from nnsim.core.data.built_in import DATASETS, dataset, generate
from nnsim.core.data.samples import Data, Names, Recipe
from nnsim.core.errors import refusal, require_choice
from nnsim.language import tr

COLOUR_NAMES = ("red", "green", "blue")


class MapDataset(NamedTuple):
    label: str
    about: str
    make: Callable[[Recipe], Data]
    samples: int = 200  # unless the user says otherwise
    noisy: bool = True  # the recipe's noise makes a difference


def unlabelled(inputs: int) -> Data:
    return Data.empty(inputs, 0)


def _evenly(recipe: Recipe, inputs: int, low: float, high: float) -> Data:
    x = np.random.default_rng(recipe.seed).uniform(low, high, (recipe.count, inputs))
    return Data(x.round(2) + 0.0, np.empty((recipe.count, 0)), recipe)


def _square(recipe: Recipe) -> Data:
    return _evenly(recipe, 2, -1, 1)


def _colours(recipe: Recipe) -> Data:
    return replace(_evenly(recipe, 3, 0, 1), names=Names(COLOUR_NAMES))


def _shared(name: str, outputs: int = 1, count: int = 200) -> MapDataset:
    kind = dataset(name)
    shape = kind.fitting(2, outputs)
    return MapDataset(kind.label, kind.about, lambda r: generate(r, *shape, (0.0, 1.0)), count)


MAP_DATASETS = {
    "square": MapDataset(tr("Square"), tr("Points that fill a square"), _square, 500, False),
    "clouds": _shared("clouds", 3),
    "blobs": _shared("blobs", 3),
    "circles": _shared("circles", count=300),
    "moons": _shared("moons"),
    "spirals": _shared("spirals", count=300),
    "colours": MapDataset(tr("Colours"), tr("Mixes of red, green and blue"), _colours, 500, False),
    "digits": _shared("digits", count=1000),
}


def map_dataset(name: str) -> MapDataset:
    """Any other built-in data serves too, but for sequences."""
    if name in MAP_DATASETS:
        return MAP_DATASETS[name]
    require_choice(tr("The data"), name, {**MAP_DATASETS, **DATASETS})
    if DATASETS[name].task is not None:
        raise refusal("A map takes its samples one by one, and not as sequences.")
    return _shared(name)


def usual_recipe(name: str, seed: int = 0) -> Recipe:
    return Recipe(name, map_dataset(name).samples, seed=seed)


def samples_of(recipe: Recipe) -> Data:
    return map_dataset(recipe.name).make(recipe)
