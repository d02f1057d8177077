"""The bench for each kind of document. A new kind of model adds its own here."""

from nnsim.gui.hopfield.bench import HopfieldBench
from nnsim.gui.layered.bench import LayeredBench
from nnsim.gui.layout.bench import BenchKind

BENCHES: dict[str, BenchKind] = {
    bench.opens.kind: BenchKind.of(bench) for bench in (LayeredBench, HopfieldBench)
}
