"""A spoilt file that is still accepted may hold what no edit makes. The window must show it."""

from nnsim.project.file.reader import parse_work
from tests.gui.conftest import me, sit_down  # noqa: F401
from tests.gui.shell.agreement import agree
from tests.released.scenarios_2 import LABS, TRAINED

from . import damage, originals
from .trying import each_round, in_two_tries, try_seeds


def open_in_the_window(rng, student):
    names = rng.choice([TRAINED, TRAINED, ["map"], [f"{name}-solved" for name in LABS]])
    work = in_two_tries(lambda: parse_work(damage.spoil_one_of(rng, originals.saved(*names))))
    if work is None:
        return False
    student.window.workspace.show_unfiled(work, "Spoilt")
    student.come_back()
    student.press(*rng.choices(["F7", "F8", "F10", "Ctrl+PgDown", "Alt+PgDown"], k=2))
    while student.dialog is not None:
        student.press("Esc")
    student.rest()
    agree(student)
    assert not student.window.grab().isNull()
    return True


@each_round
def test_spoilt_files_in_the_window(me, round_):  # noqa: F811
    try_seeds(open_in_the_window, 60, round_, me)
