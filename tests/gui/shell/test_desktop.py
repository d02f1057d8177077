import subprocess
import sys

import nnsim
from tests.documents import gate

# A process has one application, and the tests' own is a plain one.
DOUBLE_CLICKS = """
import sys
from PySide6.QtGui import QFileOpenEvent
from nnsim.gui import open_window
from nnsim.gui.shell.desktop import Application
from tests.gui.student import settle
app = Application(["nnsim"])
window = open_window()
def double_click(path):
    app.sendEvent(app, QFileOpenEvent(path))
    settle()
double_click(sys.argv[1])
assert window.workspace.name == "lab é.nnsim"
double_click(sys.argv[1] + ".absent.nnsim")
double_click(sys.argv[2])
assert "cannot be read" in app.activeModalWidget().text() and window.workspace.name == "lab é.nnsim"
app.activeModalWidget().accept()
settle()
settle()
assert window.workspace.name == "next.nnsim"
"""


def test_a_file_from_the_finder_opens_once_no_question_waits(tmp_path, pytestconfig):
    paths = [tmp_path / "lab é.nnsim", tmp_path / "next.nnsim"]
    for path in paths:
        nnsim.save(gate(), path)
    command = [sys.executable, "-c", DOUBLE_CLICKS, *paths]
    subprocess.run(command, cwd=pytestconfig.rootpath, check=True, timeout=120)
