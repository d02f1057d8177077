"""The key `network`: its layers, features and scaling."""
# ruff: noqa: RUF012 (msgspec copies a default list or dict for each entry)

from dataclasses import asdict

import numpy as np

from nnsim.core.errors import place, require_range
from nnsim.core.limits import MAX_DEPTH, MAX_WIDTH
from nnsim.core.network.dense import Dense
from nnsim.core.network.features import Feature
from nnsim.core.network.network import Network
from nnsim.core.network.scaling import Scaling
from nnsim.language import tr
from nnsim.project.file.schema import Entry, Settings

from .dense import DenseEntry, dense_keys, read_dense


class ScalingEntry(Entry, kw_only=True):
    offsets: list[float]
    scales: list[float]


class NetworkEntry(Entry, kw_only=True):
    layers: list[DenseEntry]
    features: list[str] = []
    scaling: ScalingEntry | None = None
    output_scaling: ScalingEntry | None = None


def read_network(entry: NetworkEntry) -> Network:
    require_range(tr("The number of layers with weights"), len(entry.layers), 1, MAX_DEPTH)
    layers: list[Dense] = []
    for number, layer in enumerate(entry.layers, start=1):
        with place(tr("layer {number}", number=number)):
            sizes = [*(x.inputs for x in layers[:1]), *(x.size for x in layers)]
            layers.append(read_dense(layer, sizes))
    with place("features"):
        require_range(tr("Their number"), len(entry.features), 0, MAX_WIDTH)
        features = tuple(map(Feature.parse, entry.features))
    with place("scaling"):
        scaling = _scaling(entry.scaling)
    with place("output_scaling"):
        output_scaling = _scaling(entry.output_scaling)
    return Network(tuple(layers), features, scaling, output_scaling)


def _scaling(entry: ScalingEntry | None) -> Scaling | None:
    return None if entry is None else Scaling(np.array(entry.offsets), np.array(entry.scales))


def network_keys(network: Network) -> Settings:
    entry: Settings = {}
    if network.features:
        entry["features"] = tuple(map(str, network.features))
    if network.scaling is not None:
        entry["scaling"] = asdict(network.scaling)
    if network.output_scaling is not None:
        entry["output_scaling"] = asdict(network.output_scaling)
    return entry | {"layers": [dense_keys(network, k) for k in range(1, network.layer_count + 1)]}
