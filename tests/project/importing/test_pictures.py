"""Folders of pictures, as people really have them."""

from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

import nnsim
from nnsim import NnsimError
from nnsim.core.data.built_in import generate
from nnsim.core.data.samples import Recipe
from nnsim.core.shape import Shape
from nnsim.project.importing.pictures import folders, samples
from nnsim.project.importing.pictures.pixels import read_pixels
from nnsim.project.importing.pictures.samples import settled_pictures

from ...pictures import put, shapes_folder

RAMP = np.arange(12, dtype=np.uint8).reshape(3, 4) * 20


def reading(folder, size=None, colour=None, missing=None):
    return settled_pictures(folder, size, colour, missing)


def seen(path, channels=1, rows=3, columns=4):
    return read_pixels(path, Shape(channels, rows, columns)).values.reshape(-1, rows, columns)


def test_subfolders_are_classes_in_natural_order_and_take_turns(tmp_path):
    for name, shade in (("10", 100), ("2", 20), ("Étoile", 200)):
        for k in (1, 2):
            put(tmp_path / name / f"{k}.PNG", np.full((3, 4), shade + k))
    data = nnsim.read_pictures(tmp_path)
    assert (data.names.classes, data.shape) == (("2", "10", "Étoile"), (1, 3, 4))
    assert data.inputs[:, 0].tolist() == [21, 101, 201, 22, 102, 202]
    assert data.targets.tolist() == np.eye(3).tolist() * 2


def test_colour_is_all_red_then_green_then_blue_and_is_saved(tmp_path):
    colours = np.dstack([RAMP, RAMP[::-1], 255 - RAMP])
    for name in "ab":
        put(tmp_path / "set" / name / "1.bmp", colours)
    data = nnsim.read_pictures(tmp_path / "set")
    assert data.inputs[0].tolist() == [*RAMP.flat, *RAMP[::-1].flat, *(255 - RAMP).flat]
    assert data.targets.tolist() == [[0], [1]]
    grey = nnsim.read_pictures(tmp_path / "set", colour=False).inputs[0]
    np.testing.assert_allclose(grey, (colours @ [0.299, 0.587, 0.114]).ravel(), atol=0.51)
    nnsim.save(nnsim.new(None, data=data), tmp_path / "a.nnsim")
    assert '"version": 2' in (tmp_path / "a.nnsim").read_text()
    assert nnsim.load(tmp_path / "a.nnsim").data.shape == (3, 3, 4)


@pytest.mark.parametrize(
    ("name", "mode"),
    [
        *((f"a.{ending}", "L") for ending in ("png", "bmp", "gif", "tiff", "pgm")),
        *(("a.png", mode) for mode in ("P", "LA", "RGB", "RGBA")),
        ("a.tif", "CMYK"),
        ("a.webp", "RGB"),
    ],
)
def test_any_format_gives_the_same_pixels(tmp_path, name, mode):
    Image.fromarray(RAMP).convert(mode).save(tmp_path / name, lossless=True)
    (tmp_path / name).rename(misnamed := tmp_path / "b.jpg")
    assert seen(misnamed)[0].tolist() == RAMP.tolist()


@pytest.mark.parametrize("ending", ["png", "tif", "pgm"])
def test_sixteen_bits_are_scaled_and_not_cut_off(tmp_path, ending):
    Image.fromarray(RAMP.astype(np.uint16) * 257).save(path := tmp_path / f"a.{ending}")
    assert seen(path)[0].tolist() == RAMP.tolist()


@pytest.mark.parametrize("ending", ["jpg", "png", "tif", "webp"])
def test_a_photograph_taken_sideways_is_turned_upright(tmp_path, ending):
    upright, exif = RAMP.repeat(32, 0).repeat(32, 1), Image.Exif()
    exif[0x0112] = 6  # to be turned clockwise
    path = tmp_path / f"a.{ending}"
    Image.fromarray(np.rot90(upright).copy()).save(path, exif=exif, quality=100)
    assert read_pixels(path, Shape(1, 3, 4)).size == (96, 128)
    np.testing.assert_allclose(seen(path, 1, 96, 128)[0, 16::32, 16::32], RAMP, atol=3)


@pytest.mark.parametrize(("ink", "paper"), [(0, 255), (255, 0)])
def test_a_drawing_on_nothing_stays_visible(tmp_path, ink, paper):
    drawn = RAMP > 100
    put(path := tmp_path / "a.png", np.dstack([np.full((3, 4, 3), ink), 255 * drawn]))
    assert seen(path)[0].tolist() == np.where(drawn, ink, paper).tolist()


def test_a_palettes_transparent_colour_is_white(tmp_path):
    Image.fromarray(RAMP).convert("P").save(path := tmp_path / "a.png", transparency=20)
    assert seen(path)[0, 0].tolist() == [0, 255, 40, 60]


def test_clutter_changes_nothing_and_what_is_left_out_is_named(tmp_path):
    clean = nnsim.read_pictures(shapes_folder(tmp_path / "clean"))
    root = shapes_folder(tmp_path / "download" / "shapes")
    for name in ("bar/.DS_Store", "bar/._1.png", "bar/Thumbs.db", "bar/notes.txt", "bar/a.heic"):
        (root / name).write_bytes(b"\0")
    for name in ("../__MACOSX/shapes/bar/1.png", ".ipynb_checkpoints/1.png", "cover.png"):
        put(root / name, RAMP)
    (root / "empty").mkdir()
    found = reading(root.parent)
    assert np.array_equal(found.data.inputs, clean.inputs) and found.data.names == clean.names
    remarks = " ".join(found.remarks)
    assert all(name in remarks for name in ("notes.txt", "a.heic", "cover.png", "shapes/empty"))
    assert "Thumbs" not in remarks


@pytest.mark.parametrize(
    ("parts", "tested"),
    [
        ({"train": 4, "test": 1}, (12, 15)),
        ({"Training_Set": 4, "val": 2}, (12, 18)),
        ({"seg_train/seg_train": 4, "valid": 2, "seg_test/seg_test": 1}, (18, 21)),
    ],
)
def test_train_and_test_above_the_classes_give_a_test_set(tmp_path, parts, tested):
    for name, each in parts.items():
        shapes_folder(tmp_path / name, each)
    data = nnsim.read_pictures(tmp_path)
    assert (data.test_rows, data.names.classes) == (tested, ("bar", "dot", "pole"))


def test_a_class_may_be_called_train(tmp_path):
    for name in ("car", "train", "test"):
        put(tmp_path / name / "1.png", RAMP)
    data = nnsim.read_pictures(tmp_path)
    assert (data.names.classes, data.test_rows) == (("car", "test", "train"), None)


def test_mixed_or_large_sizes_are_brought_to_one(tmp_path):
    for name in "ab":
        put(tmp_path / name / "1.png", np.full((112, 92), 70))
    assert nnsim.read_pictures(tmp_path).shape == (1, 32, 26)
    put(tmp_path / "a" / "2.jpg", np.full((9, 9, 3), [250, 0, 0]))
    assert nnsim.read_pictures(tmp_path).shape == (3, 32, 32)
    assert nnsim.read_pictures(tmp_path, (5, 7), colour=False).inputs[0].tolist() == [70] * 35


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: path.write_bytes(path.read_bytes()[:50]), "damaged"),
        (lambda path: path.write_bytes(b""), "damaged"),
        (lambda path: path.write_bytes(b"P5 9000 9000 255\n"), "64 million pixels"),
        (lambda path: path.write_bytes(b"P5 90000 90000 255\n"), "64 million pixels"),
        (lambda path: Image.new("F", (2, 2)).save(path, "TIFF"), "32-bit"),
    ],
)
def test_a_picture_that_cannot_be_read_is_named_and_dropped_only_if_asked(tmp_path, spoil, cause):
    spoil(shapes_folder(tmp_path) / "dot" / "2.png")
    with pytest.raises(NnsimError, match=f"dot/2.png .*{cause}.*--missing drop"):
        nnsim.read_pictures(tmp_path)
    found = reading(tmp_path, missing="drop")
    assert (found.dropped, found.classes) == (1, {"bar": 4, "dot": 3, "pole": 4})


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (["a/1.svg"], "no picture in PNG.*1.svg"),
        (["1.png", "2.png"], "2 pictures and no subfolder"),
        (["cats/1.png"], 'only the class "cats"'),
        (["train/a/1.png", "train/b/1.png", "test/a/1.png", "test/c/1.png"], 'the class "c"'),
        (["a/1.png", "b/1.png"], 'No picture of the class "a" can be read'),
    ],
)
def test_a_folder_that_will_not_do_is_explained(tmp_path, files, message):
    for name in files:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    with pytest.raises(NnsimError, match=message):
        nnsim.read_pictures(tmp_path)


def test_limits_are_checked_before_the_pictures_are_read(tmp_path, monkeypatch):
    found = folders.survey(shapes_folder(tmp_path))
    with pytest.raises(NnsimError, match=r"4,107 inputs.*4,096.*64×64 in grey, or 36×36 in colour"):
        samples.read_folder(found, Shape(3, 37, 37), progress=pytest.fail)
    monkeypatch.setattr(samples, "MAX_DATA_CELLS", 12 * 103)
    with pytest.raises(NnsimError, match="12 pictures can have 100 each"):
        samples.read_folder(found, Shape(1, 11, 11), progress=pytest.fail)
    monkeypatch.setattr(folders, "MAX_SAMPLES", 11)
    with pytest.raises(NnsimError, match="more than 11 pictures"):
        folders.survey(tmp_path)


def test_a_network_learns_dark_ink_on_white_paper():
    data = generate(Recipe("digits", 500), 784, 10, (0, 1))
    document = nnsim.new(None, data=replace(data, inputs=255 - data.inputs))
    assert nnsim.train(document, steps=300).document.state.scores["test"].accuracy > 0.8


def test_a_network_learns_a_folder_with_the_settings_chosen_for_it(tmp_path):
    data = nnsim.read_pictures(shapes_folder(tmp_path, 20, colour=True))
    assert nnsim.train(nnsim.new(None, data=data), epochs=60).accuracy == 1
