"""Prints every figure beside its peer and its target. The exit status is 1 if one is missed."""

import argparse
import os
import sys
import tempfile
from functools import partial

from . import convolution, engine, frames, freezes, launch, marking, memory, window


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    names = ["engine", "convolution", "window", "frames", "freezes", "marking"]
    names += ["launch", "memory", "long"]
    parser.add_argument("--only", choices=names)
    parser.add_argument("--minutes", type=float, default=10, help="of the long run (10)")
    options = parser.parse_args()
    if sys.platform == "linux" and not os.environ.get("DISPLAY"):
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    parts = {"engine": engine.rows, "convolution": convolution.rows, "window": window.rows}
    parts |= {"frames": frames.rows, "freezes": freezes.rows, "marking": marking.rows}
    if sys.platform == "linux":  # these read the memory from /proc
        long_run = partial(memory.long_run, options.minutes)
        parts |= {"launch": launch.rows, "memory": memory.rows, "long": long_run}
    missed = False
    print("| Work | nnsim | Peer | Figure | Target | |\n|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as os.environ["NNSIM_HOME"]:
        for name, rows in parts.items():
            for row in rows() if options.only in (None, name) else ():
                print(row, flush=True)
                missed |= not row.met
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
