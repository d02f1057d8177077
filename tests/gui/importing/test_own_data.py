"""Tables in, and models and pictures out, from the window."""

import threading
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QGuiApplication, QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from sklearn.datasets import load_iris

import nnsim
from nnsim.gui.appearance import theme
from nnsim.project.importing import read_source
from nnsim.project.viewmodels.class_names import class_names
from tests.documents import parameters
from tests.gui.student import LEFT, PLAIN, settle

FRUIT = """Harvest;;;

id;<b>size;farm;kind
1;0,5;a;pear
2;1,5;b;plum
3;?;a;pear
4;2,5;b;plum
5;3;a;pear
"""


def write(folder, name, text):
    (folder / name).write_text(text, "utf-8")
    return folder / name


@pytest.fixture
def iris(tmp_path):
    source = load_iris()
    rows = (
        ",".join([*map(str, x), source.target_names[k]])
        for x, k in zip(source.data, source.target, strict=True)
    )
    return write(tmp_path, "iris.csv", "\n".join(rows))


def drop(me, *paths):
    mime = QMimeData()
    mime.setUrls([QUrl.fromLocalFile(path) for path in paths])
    point = QPointF(9, 9)
    for kind in (QDragEnterEvent, QDropEvent):
        QApplication.sendEvent(me.window, kind(point, Qt.DropAction.CopyAction, mime, LEFT, PLAIN))
    settle()


def read(me):
    """The import dialog, once it has read the table."""
    dialog = me.dialog
    me.qtbot.waitUntil(lambda: not dialog.job.busy, timeout=20_000)
    settle()
    return dialog


def test_a_map_s_dialog_speaks_of_labels_and_not_of_targets(me, iris):
    me.pick("File", "New map")
    drop(me, iris)
    table = read(me).preview.table
    roles = [table.heading(k).splitlines()[1] for k in range(table.columnCount())]
    assert roles[-1] == "Label ▾" and "Target ▾" not in roles


def test_iris_goes_from_a_drop_to_a_matching_onnx_model_without_typing(me, iris, tmp_path):
    drop(me, iris)
    assert "150 samples · 4 inputs · 3 classes" in read(me).summary.text()
    me.answer("Import")
    me.push("run")
    me.qtbot.waitUntil(lambda: not me.window.player.running, timeout=60_000)
    assert me.document.state.scores["test"].accuracy >= 0.93
    assert me.view("Results").confusion.names == ["setosa", "versicolor", "virginica"]
    me.pick("File", "Save")
    me.answer("Save")
    me.pick("File", "Export", "ONNX")
    me.answer("Save")
    iris.unlink()
    x, model = (
        load_iris().data,
        pytest.importorskip("onnxruntime").InferenceSession(tmp_path / "iris.onnx"),
    )
    outputs = model.run(None, {model.get_inputs()[0].name: x.astype(np.float32)})[0]
    assert outputs == pytest.approx(nnsim.predict(nnsim.load(tmp_path / "iris.nnsim"), x), abs=1e-5)


def test_the_preview_shows_what_was_understood_and_takes_changes(me, tmp_path):
    drop(me, write(tmp_path, "fruit.csv", FRUIT))
    dialog = read(me)
    assert (
        "4 samples · 1 dropped · 3 inputs · 2 classes: pear (2) and plum (2)"
        in dialog.summary.text()
    )
    assert "Harvest" in dialog.remarks.text()
    header = dialog.preview.horizontalHeader()
    me.click((header.viewport(), QPoint(header.sectionViewportPosition(2) + 15, 10)))
    me.pick("Ignored")
    assert "1 input " in read(me).summary.text()
    me.choose("import_target", "<b>size")
    assert "predict <b>size" in read(me).summary.text()
    me.answer("Import")
    assert me.document.data.targets.ravel().tolist() == [0.5, 1.5, 2.5, 3]
    assert me.document.data.names.inputs == ("kind=pear", "kind=plum")


def test_names_reach_the_axes_the_legend_and_the_tables_and_probes_are_raw(me):
    QGuiApplication.clipboard().setText(
        "height\tweight\tteam\n150\t50\tred\n190\t95\tblue\n155\t52\tred\n185\t80\tblue"
    )
    me.press("Ctrl+V")
    read(me)
    me.answer("Import")
    me.run_flat_out()
    space = me.space.space
    assert space.axis_names == ("height", "weight") and list(class_names(me.document).values()) == [
        "blue",
        "red",
    ]
    assert me.space.frame().box.holds(me.document.data.inputs)
    me.tab("Activations")
    me.enter("probe", "152, 51")
    assert "answer is red" in me.working
    me.press("Ctrl+2")
    assert me.find("samples").model().headings[:3] == ["height", "weight", "team"]


def test_only_the_samples_can_be_replaced_and_that_is_undone(me, tmp_path):
    before = me.document
    drop(me, write(tmp_path, "or.txt", "a b y\n0 0 0\n0 1 1\n1 0 1\n1 1 1\n"))
    read(me)
    me.choose("import_plans", "Keep my weights")
    me.answer("Import")
    assert me.document.data.targets.ravel().tolist() == [0, 1, 1, 1]
    assert me.document.network is before.network and me.document.training == before.training
    me.press("Ctrl+Z")
    assert me.document is before


def test_a_second_dropped_file_is_the_test_set(me, iris, tmp_path):
    test = write(tmp_path, "a_test.csv", "5,3.4,1.5,0.2,setosa\n6.5,3,5.6,2.1,virginica\n")
    drop(me, test, iris)
    assert "152 samples · 2 of them for testing" in read(me).summary.text()
    me.answer("Import")
    assert [score.count for score in me.document.state.scores.values()] == [150, 2]


def test_a_recurrent_network_says_that_it_trains_on_the_test_file(me, iris, tmp_path):
    drop(me, write(tmp_path, "a_test.csv", "5,3.4,1.5,0.2,setosa\n"), iris)
    read(me)
    me.answer("Import")
    me.pick("Network", "Layers", "Output", "Feeds back on itself")
    assert "trains on that too" in me.find("insight").words.text()
    me.click(me.find("insight").buttons[""])
    assert (len(me.document.data), me.document.data.test_rows) == (150, None)


def test_a_bad_file_says_why_and_an_import_asks_before_it_replaces_unsaved_work(me, iris, tmp_path):
    me.push("epoch")
    before = me.document
    drop(me, write(tmp_path, "empty.csv", ""))
    dialog = read(me)
    assert dialog.problem.isVisible() and not dialog.ok.isEnabled()
    me.answer("Cancel")
    drop(me, iris)
    read(me)
    me.answer("Import")
    assert "Save the changes" in me.dialog.text()
    me.answer("Cancel")
    assert me.document is before


def test_a_long_load_shows_progress_and_cancel_ends_it(me, iris):
    ended = threading.Event()

    def slow(progress):
        try:
            for _ in range(2000):
                progress(0.5)
                threading.Event().wait(0.01)
        except Exception:
            ended.set()
            raise
        return read_source(iris)

    before = me.document
    me.window.files.imports.preview("slow", slow, None, None)
    assert me.dialog.bar.isVisible() and me.dialog.bar.value() > 0
    me.answer("Cancel")
    assert ended.wait(10) and me.document is before


def test_exported_weights_come_back_by_a_drop(me, tmp_path):
    me.run_flat_out()
    me.pick("File", "Export", "Weights")
    me.reply(tmp_path / "mine")
    trained = parameters(me.document)
    me.push("reset")
    drop(me, tmp_path / "mine.csv")
    assert parameters(me.document) == trained
    assert me.status == "The weights are now those of mine.csv."


def test_a_view_is_saved_in_three_formats_and_copied(me, tmp_path):
    me.run_flat_out()
    for ending in ("png", "svg", "pdf"):
        me.pick("File", "Export a picture", "Input space")
        me.reply(tmp_path / f"space.{ending}")
    picture = QImage(tmp_path / "space.png")
    assert picture.size() == me.window.bench.input_space.size() * 2
    drawing = ElementTree.parse(tmp_path / "space.svg")
    assert "2x₁ + x₂ − 2 = 0" in [node.text for node in drawing.iter() if node.tag.endswith("text")]
    fills = [
        group.get("fill") for group in drawing.iter() for node in group if node.tag.endswith("path")
    ]
    counts = [fills.count(colour.name()) for colour in (theme.NEGATIVE, theme.POSITIVE)]
    assert counts == [3 + 1, 1 + 1]  # the samples, and one of each in the key
    assert (tmp_path / "space.pdf").read_bytes().startswith(b"%PDF")
    me.pick("Edit", "Copy a picture", "Input space")
    assert QGuiApplication.clipboard().image() == picture
    me.pick("Edit", "Copy a picture", "Network")
    assert me.find("add_layer_1").isVisible()


def test_a_digit_drawn_small_in_a_corner_is_read(me):
    me.open_example("Generated digits")
    me.run_flat_out()
    me.qtbot.waitUntil(lambda: not me.document.state.rough)
    pad = me.view("Picture")
    square = pad.square()
    points = [
        (square.topLeft() + QPointF(x, y) * square.width()).toPoint()
        for x, y in ((0.1, 0.1), (0.35, 0.1), (0.18, 0.5))
    ]
    QTest.mousePress(pad.pad, LEFT, PLAIN, points[0])
    for point in points[1:]:
        QTest.mouseMove(pad.pad, point)
    QTest.mouseRelease(pad.pad, LEFT, PLAIN, points[-1])
    assert pad.caption.text() == "Your drawing is read as 7"
    assert me.find("activations").cards.a[-1].argmax() == 7
    me.click("clear_pad")
    assert not me.session.x.any()

    gallery = me.view("Pictures")
    assert len(gallery.tiles()) == 128
    me.choose("picture_subject", "Read wrongly")
    data = me.document.data
    wrong = nnsim.predict(me.document, data.inputs).argmax(axis=1) != data.targets.argmax(axis=1)
    assert sorted(gallery.items) == np.flatnonzero(wrong).tolist()
    sample, tile = next(iter(gallery.tiles().items()))
    me.click((gallery.sheet, tile.center().toPoint()))
    assert me.session.selection.sample == sample
