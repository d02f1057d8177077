"""The preview's choices about gaps, series, encodings and several targets."""

from PySide6.QtCore import QPoint

from .test_own_data import drop, read, write


def test_a_stray_word_becomes_a_gap_with_one_click_and_the_gap_can_be_filled(me, tmp_path):
    rows = "".join(f"{'R&D' if k == 2 else k},{'pq'[k % 2]}\n" for k in range(9))
    drop(me, write(tmp_path, "t.csv", f"Spring\nsize,class\n{rows}"))
    dialog = read(me)
    assert '"R&D" is not a number' in dialog.problem.text() and not dialog.ok.isEnabled()
    me.click("import_gap")
    assert "8 samples · 1 dropped" in read(me).summary.text()
    assert dialog.remarks.text().count("Left out") == 1
    me.click("import_restore")
    assert not read(me).ok.isEnabled()
    me.click("import_gap")
    read(me)
    me.choose("import_missing", "Fill")
    assert "9 samples · 1 cell filled" in read(me).summary.text()
    me.answer("Import")
    assert me.document.data.inputs[2, 0] == 34 / 8


def test_a_date_and_a_value_are_offered_as_a_series(me, tmp_path):
    rows = "".join(f"2024-01-{k + 1:02},{k * k}\n" for k in range(30))
    drop(me, write(tmp_path, "t.csv", f"day,level\n{rows}"))
    dialog = read(me)
    assert "27 samples · 5 of them for testing · 3 inputs" in dialog.summary.text()
    me.click("import_series")
    assert "See Series" in read(me).problem.text()
    me.click("import_series")
    read(me)
    me.click("import_window")
    me.press("Up", "Up")
    read(me)
    me.answer("Import")
    data = me.document.data
    assert (data.inputs[0].tolist(), data.targets[0, 0]) == ([0, 1, 4, 9, 16], 25)
    assert data.test_rows == (20, 25)


def test_wrong_letters_are_mended_by_naming_the_encoding(me, tmp_path):
    (path := tmp_path / "t.csv").write_bytes("řez;y\n1;0\n2;1\n".encode("cp1250"))
    drop(me, path)
    dialog = read(me)
    assert me.find("import_encoding").currentText() == "Western (Windows)"
    assert not me.find("import_missing").isVisible() and not me.find("import_series").isVisible()
    me.choose("import_encoding", "UTF-8")
    assert "cannot be read" in read(me).problem.text() and not dialog.ok.isEnabled()
    me.choose("import_encoding", "Central European (Windows)")
    read(me)
    me.answer("Import")
    assert me.document.data.names.inputs == ("řez",)


def test_a_second_target_may_hold_words(me, tmp_path):
    drop(me, write(tmp_path, "t.csv", "ripe,a,price\nno,1,2.5\nyes,2,3.5\nyes,4,4.5\n"))
    header = read(me).preview.horizontalHeader()
    me.click((header.viewport(), QPoint(15, 10)))
    me.pick("Target")
    assert "predict ripe and price" in read(me).summary.text()
    me.answer("Import")
    assert me.document.data.targets.tolist() == [[0, 2.5], [1, 3.5], [1, 4.5]]
