"""Run the tests that need PyTorch, on its CPU build. It goes into build/, and not into .venv.

On Linux, pip must be told where that build is, with PIP_EXTRA_INDEX_URL or PIP_FIND_LINKS.
"""

import os
import subprocess
import sys

from bootstrap import ENVIRONMENT, ROOT, TOOLS, program, set_up

# Plain "torch" on Linux is a CUDA build of several GB.
TORCH = "torch==2.13.0+cpu" if sys.platform == "linux" else "torch==2.13.0"
FOLDER = ROOT / "build" / TORCH.replace("==", "-")


def main() -> int:
    set_up(ENVIRONMENT, ["--inexact"])
    if not (FOLDER / "torch").exists():
        pip = [program(TOOLS, "python"), "-m", "pip", "install", "--quiet", "--no-compile"]
        subprocess.run([*pip, "--target", str(FOLDER), TORCH], check=True)
    tests = [program(ENVIRONMENT, "python"), "-m", "pytest", "-m", "torch", "tests/project"]
    return subprocess.call(tests, cwd=ROOT, env={**os.environ, "PYTHONPATH": str(FOLDER)})


if __name__ == "__main__":
    sys.exit(main())
