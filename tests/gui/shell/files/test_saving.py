"""A save that cannot simply be done gets a choice, and no choice loses work unasked."""

import os
import sys
import tempfile
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QLineEdit

import nnsim
from nnsim.gui.base.home import home
from nnsim.gui.shell.files import recovery
from nnsim.project import file_names
from nnsim.project.lessons.work import Work
from tests.disks import linux_only, read_only, room_for, unwritable
from tests.documents import document, gate, layer, parameters

FIRST, MINE, THEIRS = [[[0, 0, 0]]], [[[3, 0, 0]]], [[[7, 7, 7]]]


@pytest.fixture
def lab(tmp_path):
    (tmp_path / "shared").mkdir()
    nnsim.save(gate(), tmp_path / "shared/lab é.nnsim")
    return tmp_path / "shared/lab é.nnsim"


@pytest.fixture
def me(sit_down, lab):
    me = sit_down(lab)
    me.enter(me.cell(0, 0), "3")
    return me


@pytest.fixture
def own(tmp_path, monkeypatch):
    """The user's home folder."""
    (folder := tmp_path / "own").mkdir()
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.delenv("XDG_CONFIG_HOME", raising=False)
    return folder


def saved(path):
    return parameters(nnsim.load(path))


def choices(me):
    return {button.text().replace("&", "") for button in me.dialog.buttons()}


def someone_saves(path):
    nnsim.save(document(layer([[7, 7]], [7])), path)


def test_a_full_disk_can_be_cleared_and_the_closing_goes_on(me, lab):
    with room_for(200):
        me.press("Ctrl+Q")
        me.answer("Save")
        assert "no room" in me.dialog.text()
        assert choices(me) == {"Save elsewhere…", "Try again", "Cancel"}
        me.answer("Try again")
        assert "no room" in me.dialog.text()
    assert (saved(lab), list(lab.parent.iterdir()), me.window.isVisible()) == (FIRST, [lab], True)
    me.answer("Try again")
    assert (saved(lab), me.window.isVisible()) == (MINE, False)


def test_a_full_disk_keeps_the_last_autosave_and_says_so(me, tmp_path):
    assert me.window.files.autosave.write()
    me.enter(me.cell(0, 0), "4")
    with room_for(200):
        assert not me.window.files.autosave.write()
    assert "Autosave is not working" in me.status
    assert list(map(saved, (tmp_path / "home/recovery").glob("*.nnsim"))) == [MINE]


@pytest.mark.parametrize("room", [10**9, 200], ids=["written", "failed"])
def test_only_large_work_waits_long_for_its_autosave(me, room, monkeypatch):
    monkeypatch.setattr(recovery, "REST", 10**7)  # so that a little work counts as slow
    autosave, samples = me.window.files.autosave, np.random.default_rng(0).random((100_000, 2))
    me.session.apply("Samples", nnsim.set_data, samples, np.zeros(100_000))
    with room_for(room):
        assert autosave.write() == (room > 200)
    large = autosave.delay
    me.pick("Data", "Delete all")
    assert large > 100_000 and autosave.delay < large / 1000


def test_large_data_is_packed_in_the_background_and_then_autosaved(me):
    draft, samples = me.window.files.autosave.draft, np.random.default_rng(0).random((30_000, 2))
    me.session.apply("Samples", nnsim.set_data, samples, np.zeros(30_000))
    me.qtbot.waitUntil(draft.path.exists, timeout=20_000)
    assert np.array_equal(nnsim.load(draft.path).data.inputs, samples)


def test_a_small_file_after_a_large_one_is_autosaved_as_soon_as_ever(me, lab):
    autosave, samples = me.window.files.autosave, np.random.default_rng(0).random((9000, 500))
    me.session.apply("Samples", lambda _: nnsim.set_data(nnsim.new([500, 1]), samples, [0] * 9000))
    assert autosave.write()
    me.window.files.open(lab)
    me.answer("Discard")
    me.enter(me.cell(0, 0), "3")
    assert autosave.findChild(QTimer).interval() == recovery.DELAY_MS


@linux_only
def test_a_read_only_folder_leads_to_one_that_can_be_written(me, lab, own):
    with read_only(lab.parent):
        me.press("Ctrl+S")
        assert "read-only" in me.dialog.text()
        me.answer("Save elsewhere…")
        me.press("Return")
    assert (saved(lab), saved(own / lab.name)) == (FIRST, MINE)
    assert (me.session.path, me.session.modified) == (own / lab.name, False)


def test_a_read_only_file_is_not_replaced(me, lab):
    with unwritable(lab):
        me.press("Ctrl+S")
        assert "read-only" in me.dialog.text()
        me.press("Esc")
    assert (saved(lab), me.session.modified, me.dialog) == (FIRST, True, None)


@pytest.mark.parametrize(
    ("answer", "on_disk", "on_screen", "modified"),
    [
        ("Cancel", THEIRS, MINE, True),
        ("Overwrite", MINE, MINE, False),
        ("Open theirs", THEIRS, THEIRS, False),
    ],
)
def test_a_file_changed_by_someone_else(me, lab, answer, on_disk, on_screen, modified):
    someone_saves(lab)
    me.press("Ctrl+S")
    assert choices(me) == {"Save elsewhere…", "Overwrite", "Open theirs", "Cancel"}
    me.answer(answer)
    assert (saved(lab), parameters(me.document)) == (on_disk, on_screen)
    assert me.session.modified == modified
    me.press("Ctrl+S")
    assert (me.dialog is not None) == modified, "only an unsettled change is asked about again"


def test_enter_twice_keeps_both_versions(me, lab):
    someone_saves(lab)
    me.press("Ctrl+S", "Return")
    assert me.dialog.findChild(QLineEdit).text() == "lab é (2).nnsim"
    me.press("Return")
    assert (saved(lab), saved(lab.with_stem("lab é (2)"))) == (THEIRS, MINE)


def test_a_change_is_told_by_the_content_and_not_the_date(me, lab):
    os.utime(lab, (0, 0))
    me.press("Ctrl+S")
    assert (me.dialog, saved(lab)) == (None, MINE)
    before = lab.stat()
    lab.write_bytes(lab.read_bytes().replace(b"[3.0, ", b"[4.0, "))
    os.utime(lab, ns=(before.st_atime_ns, before.st_mtime_ns))
    me.press("Ctrl+S")
    assert "changed by someone else" in me.dialog.text()


def test_two_windows_on_one_file_do_not_undo_each_other(me, sit_down, lab):
    other = sit_down()
    other.press("Ctrl+O")
    other.reply(lab)
    other.enter(other.cell(0, 1), "5")
    other.press("Ctrl+S")
    me.come_back()
    me.press("Ctrl+S")
    assert "Overwrite" in choices(me)
    assert saved(lab) == [[[0, 5, 0]]]


def test_their_damaged_version_does_not_cost_mine(me, lab):
    lab.write_text("{")
    me.press("Ctrl+S")
    me.answer("Open theirs")
    assert "Your open work is unchanged" in me.dialog.text()
    assert (parameters(me.document), me.session.modified) == (MINE, True)


def test_trying_again_notices_a_change_made_meanwhile(me, lab):
    with room_for(200):
        me.press("Ctrl+S")
    someone_saves(lab)
    me.answer("Try again")
    assert ("Overwrite" in choices(me), saved(lab)) == (True, THEIRS)


def test_a_deleted_file_can_be_saved_again(me, lab):
    lab.unlink()
    me.press("Ctrl+S")
    assert choices(me) == {"Save it again", "Save elsewhere…", "Cancel"}
    me.answer("Save it again")
    assert saved(lab) == MINE


def test_a_stick_that_was_pulled_out(me, lab, tmp_path):
    lab.parent.rename(tmp_path / "pocket")
    me.press("Ctrl+S")
    me.answer("Save it again")
    assert "folder is not there" in me.dialog.text()
    me.answer("Save elsewhere…")
    me.reply(tmp_path / "safe")
    assert saved(tmp_path / "safe.nnsim") == MINE


def test_opening_the_same_file_after_saving_it_shows_what_was_saved(me, lab):
    me.press("Ctrl+O")
    me.reply(lab)
    me.answer("Save")
    assert parameters(me.document) == saved(lab) == MINE


def test_a_name_that_windows_cannot_take_leads_back_to_the_dialog(me, lab, monkeypatch):
    monkeypatch.setattr(file_names, "ON_WINDOWS", True)
    me.pick("File", "Save as")
    me.reply("why?")
    assert 'Windows takes no "?" in a name' in me.dialog.text()
    me.answer("Save elsewhere…")
    me.reply("why")
    assert saved(lab.with_stem("why")) == MINE


def test_work_is_offered_a_name_that_any_system_takes(me, lab):
    me.window.workspace.show_unfiled(Work(gate()), "A: AND/OR?")
    me.press("Ctrl+S", "Return")
    assert saved(lab.with_stem("A_ AND_OR_")) == FIRST


@linux_only
@pytest.mark.parametrize(
    ("started_in", "saved_in"),
    [("own", "own/Documents"), ("app", "own/Documents"), ("/", "own/Documents"), ("week", "week")],
)
def test_a_first_save_goes_to_documents_unless_a_folder_was_chosen(
    sit_down, own, tmp_path, monkeypatch, started_in, saved_in
):
    for name in ("own/Documents", "app", "week"):
        (tmp_path / name).mkdir()
    monkeypatch.setattr(sys, "executable", str(tmp_path / "app/nnsim"))
    monkeypatch.chdir(tmp_path / started_in)
    sit_down().press("Ctrl+S", "Return")
    assert [path.parent for path in tmp_path.rglob("Untitled.nnsim")] == [tmp_path / saved_in]


@pytest.fixture
def account(tmp_path, monkeypatch):
    """Its home folder, which is not there yet."""
    monkeypatch.delenv("NNSIM_HOME")
    monkeypatch.delenv("XDG_STATE_HOME", raising=False)
    monkeypatch.setenv("HOME", str(tmp_path / "users/student"))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    (tmp_path / "users").mkdir()
    return tmp_path / "users/student"


@linux_only
def test_without_a_home_folder_to_write_in_a_private_temporary_one_serves(account, tmp_path):
    stand_in = tmp_path / f"nnsim-{os.getuid()}"
    with read_only(account.parent):
        assert home() == stand_in
    account.mkdir()
    with read_only(account):
        assert home() == stand_in
    assert (home(), stand_in.stat().st_mode & 0o777) == (account / ".local/state/nnsim", 0o700)


@linux_only
@pytest.mark.parametrize("planted", ["open to all", "a link"])
def test_a_temporary_folder_that_is_not_private_is_not_used(account, tmp_path, planted):
    stand_in = Path(tmp_path, f"nnsim-{os.getuid()}")
    if planted == "a link":
        stand_in.symlink_to(tmp_path)
    else:
        stand_in.mkdir()
        stand_in.chmod(0o777)
    with read_only(account.parent):
        assert home() != stand_in


def test_an_export_to_a_full_disk_can_be_tried_again_or_put_elsewhere(me, lab, tmp_path):
    me.pick("File", "Export", "NumPy")
    with room_for(200):
        me.reply(lab.with_name("net.py"))
        assert "no room" in me.dialog.text()
        assert choices(me) == {"Save elsewhere…", "Try again", "Cancel"}
        me.answer("Save elsewhere…")
        assert me.dialog.findChild(QLineEdit).text() == "net.py"
        me.reply(tmp_path / "net.py")
    me.answer("Try again")
    assert "def predict" in (tmp_path / "net.py").read_text("utf-8")
    assert list(lab.parent.iterdir()) == [lab] and me.status.startswith("Saved net.py.")


@linux_only
def test_an_export_starts_in_a_folder_that_can_be_written(me, lab, own):
    with read_only(lab.parent):
        me.pick("File", "Export a picture of", "Network")
        me.press("Return")
    assert [path.name for path in own.glob("*.png")] == ["lab é network.png"]
