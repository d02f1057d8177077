"""Run the tests that need PyTorch, on its CPU build. It goes into build/, and not into .venv.

On Linux, pip must be told where that build is, with PIP_EXTRA_INDEX_URL or PIP_FIND_LINKS.
"""

import os
import subprocess
import sys

from bootstrap import ENVIRONMENT, ROOT, TORCH, fetched, program, set_up


def main() -> int:
    set_up(ENVIRONMENT, ["--inexact"])
    tests = [program(ENVIRONMENT, "python"), "-m", "pytest", "-m", "torch", "tests/project"]
    return subprocess.call(tests, cwd=ROOT, env={**os.environ, "PYTHONPATH": fetched(TORCH)})


if __name__ == "__main__":
    sys.exit(main())
