"""nnsim is killed while it writes. NNSIM_KILLS=100 lengthens the test of the window."""

import os
import random
import subprocess
import sys
import time
from pathlib import Path

import pytest

import nnsim
from nnsim.gui.base import drafts
from nnsim.project import atomic
from nnsim.project.edits import settings_edits
from nnsim.project.lessons.work import Work
from tests.disks import linux_only
from tests.documents import gate, parameters

VICTIM = [sys.executable, "-P", str(Path(__file__).with_name("victim.py"))]


@linux_only
def test_a_kill_at_any_line_leaves_whole_files_and_the_latest_work(tmp_path, monkeypatch):
    subprocess.run([*VICTIM, "die_at_each_line", tmp_path], check=True, timeout=300)
    outcomes = set()
    for folder in tmp_path.iterdir():
        monkeypatch.setenv("NNSIM_HOME", str(folder))
        kept = [nnsim.load(folder / "a.nnsim").notes]
        if draft := drafts.abandoned():
            kept.append(nnsim.load(draft.path).notes)
            assert draft.origin.path.stem == kept[-1][0], "the work goes back to its own file"
            draft.discard()
        safe = (folder / "safe").read_text() if (folder / "safe").exists() else "a0"
        assert max(kept) >= safe, folder
        assert {left.suffix for left in (folder / "recovery").iterdir()} <= {".part"}
        outcomes.add(" ".join(kept))
    assert outcomes == {"a0", "a0 a1", "a0 a2", "a2 a2", "a2", "a2 a3", "a2 b4"}


@pytest.mark.parametrize("seed", range(int(os.environ.get("NNSIM_KILLS", "2"))))
def test_a_window_killed_while_writing_gets_its_work_back(sit_down, tmp_path, seed):
    (work := tmp_path / "work").mkdir()
    start = settings_edits.set_notes(nnsim.new([40, 40, 1]), "0")
    nnsim.save(start, path := work / "lab.nnsim")
    watched = tmp_path / "home/recovery" if seed % 2 else work
    with subprocess.Popen([*VICTIM, "work_until_killed", path], stdout=subprocess.PIPE) as victim:
        try:
            said = [victim.stdout.readline() for _ in range(random.Random(seed).randint(3, 9))]
            while not any(watched.glob("*.part")):
                assert victim.poll() is None
        finally:
            victim.kill()
        said += victim.stdout.readlines()
    latest = {word.decode(): int(version) for word, version in map(bytes.split, said)}
    assert int(nnsim.load(path).notes) >= latest["saved"]
    me = sit_down(path)
    if me.find("recovery").isVisible():
        me.click(me.find("recovery").buttons["Recover"])
    assert int(me.document.notes) >= latest["autosaved"]
    assert (parameters(me.document), me.session.path) == (parameters(start), path)


def leave_draft(tmp_path, origin=drafts.Origin()):  # noqa: B008
    draft = drafts.Draft(tmp_path / "home/recovery/left.nnsim")
    draft.write(Work(settings_edits.set_notes(gate(), "unsaved")), origin)
    return draft


@pytest.mark.parametrize("changed", [False, True])
def test_recovered_work_asks_before_it_replaces_newer_work(sit_down, tmp_path, changed):
    nnsim.save(gate(), path := tmp_path / "lab.nnsim")
    leave_draft(tmp_path, drafts.Origin(path, atomic.digest(path))).release()
    if changed:
        nnsim.save(settings_edits.set_notes(gate(), "newer"), path)
    me = sit_down(path)
    me.click(me.find("recovery").buttons["Recover"])
    me.press("Ctrl+S")
    assert (me.dialog is not None) == changed
    assert nnsim.load(path).notes == ("newer" if changed else "unsaved")


@pytest.mark.parametrize("lock", ["", "4242\nnnsim\nlab-pc-17\n0123\n4567\n"])
def test_work_comes_back_past_a_cut_off_lock_or_another_computers(sit_down, tmp_path, lock):
    leave_draft(tmp_path).release()
    (tmp_path / "home/recovery/left.lock").write_text(lock)
    os.utime(tmp_path / "home/recovery/left.lock", (time.time() - 60,) * 2)
    assert sit_down().find("recovery").isVisible()


def test_a_running_nnsim_keeps_its_draft_however_old_the_lock(tmp_path):
    draft = leave_draft(tmp_path)
    os.utime(tmp_path / "home/recovery/left.lock", (time.time() - 3600,) * 2)
    assert drafts.abandoned() is None
    draft.release()


def test_a_save_tidies_only_old_drafts_of_its_own(tmp_path):
    old, young = ".nnsim-0123456789ab.part", ".nnsim-ba9876543210.part"
    others = ["film.part", ".nnsim-my-own-notes.part"]
    for name in (old, young, *others):
        (tmp_path / name).write_text("half")
        age = atomic.ABANDONED_AFTER + (-60 if name == young else 60)
        os.utime(tmp_path / name, (time.time() - age,) * 2)
    nnsim.save(gate(), tmp_path / "lab.nnsim")
    assert {path.name for path in tmp_path.iterdir()} == {young, *others, "lab.nnsim"}
