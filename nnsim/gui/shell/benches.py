"""The bench for each kind of document. A new kind of model adds its own here."""

from nnsim.gui.hopfield import menus as hopfield_menus
from nnsim.gui.layered.bench import LayeredBench
from nnsim.gui.layout.bench import Bench, BenchKind
from nnsim.gui.map import menus as map_menus


def _hopfield_bench() -> type[Bench]:
    from nnsim.gui.hopfield.bench import HopfieldBench

    return HopfieldBench


def _map_bench() -> type[Bench]:
    from nnsim.gui.map.bench import MapBench

    return MapBench


BENCHES = {
    "layers": BenchKind.of(LayeredBench),
    "hopfield": BenchKind(hopfield_menus.STARTER, hopfield_menus.ENTRIES, _hopfield_bench),
    "map": BenchKind(map_menus.STARTER, map_menus.ENTRIES, _map_bench),
}
