"""The first window waits for no other kind's views, and none of a teacher's."""

import subprocess
import sys


def test_opening_the_window_loads_only_the_maps_menus():
    code = "import sys, nnsim.gui; nnsim.gui.open_window(); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    parts = {
        name
        for name in loaded.stdout.split()
        if name.startswith("nnsim") and "map" in name.split(".")
    }
    assert parts == {"nnsim.gui.map", "nnsim.gui.map.menus"}
    assert not {"nnsim.teaching", "nnsim.gui.hopfield.bench", "PIL"} & set(loaded.stdout.split())
