import datetime
import gzip
import io
import struct
import zipfile

import numpy as np
import openpyxl
import pytest

from nnsim.core import limits
from nnsim.core.errors import NnsimError
from nnsim.project.importing import is_table, read_source, source_of_text, understand, unpacking

from .helpers import doubted, read, saved, sure, table

IMAGES = np.arange(6 * 3 * 4, dtype=np.uint8).reshape(6, 3, 4)
LABELS = np.array([0, 1, 2, 0, 1, 2], dtype=np.uint8)


def idx(array):
    return struct.pack(f">{1 + array.ndim}I", 0x800 + array.ndim, *array.shape) + array.tobytes()


def zipped(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


def ods(path, rows):
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    content = (
        "<office:document-content><office:body><office:spreadsheet>"
        f'<table:table table:name="S">{rows}</table:table>'
        "</office:spreadsheet></office:body></office:document-content>"
    )
    return zipped(path, {"mimetype": kind, "META-INF/manifest.xml": "<m/>", "content.xml": content})


def ods_row(values, down=1, across=1):
    cells = "".join(
        f'<table:table-cell table:number-columns-repeated="{across}" office:value-type="float" '
        f'office:value="{value}"></table:table-cell>'
        for value in values
    )
    return f'<table:table-row table:number-rows-repeated="{down}">{cells}</table:table-row>'


def test_a_workbook_passes_over_its_cover_sheet(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet("Marks")
    day = datetime.date(2024, 3, 1)
    for row in (
        [],
        [None, "Spring term"],
        [None, "day", "hours", "mark", "passed"],
        [None, day, 1.234, 50, False],
        [None, day, None, 60, True],
        [None, day, 0.1, 70, True],
    ):
        sheet.append(row)
    book.save(path := tmp_path / "marks.xlsx")
    reading = sure(path, missing="drop")
    assert read_source(path).sheets == ("Sheet", "Marks")
    assert (reading.choices.sheet, reading.classes) == ("Marks", {"False": 1, "True": 1})
    assert reading.data.inputs.tolist() == [[1.234, 50], [0.1, 70]]
    assert [row.line for row in reading.preview if row.dropped] == [5]
    assert read(path, sheet="Sheet").problem
    sheet["C4"] = "1,234"
    book.save(path)
    assert 'row 4, column "hours": "1,234" could mean' in read(path).problem


def test_an_open_document_sheet_is_read(tmp_path):
    path = ods(tmp_path / "t.ods", ods_row([0.5, 7, 0], down=2) + ods_row([1.5, 8, 1], down=2))
    assert sure(path).data.inputs.tolist() == [[0.5, 7]] * 2 + [[1.5, 8]] * 2


def test_arff_has_quotes_declared_categories_and_sparse_rows():
    reading = sure(
        "% a comment\n@RELATION r\n@attribute 'stem length' real\n@attribute doors {2,4}\n"
        "@attribute kind {'x, y',z}\n@data\n1.5,4,'x, y'\n?,2,z\n{0 4, 2 z}\n{}\n2,4,z % odd"
    )
    assert reading.inputs == ["stem length", "doors=2", "doors=4"]
    assert reading.data.inputs.tolist() == [[1.5, 0, 1], [4, 1, 0], [0, 1, 0], [2, 0, 1]]
    assert (reading.classes, reading.dropped) == ({"x, y": 2, "z": 2}, 1)


@pytest.mark.parametrize("opened", ["t10k-images.idx3-ubyte", "t10k-labels-idx1-ubyte.gz"])
def test_idx_images_and_labels_find_each_other(tmp_path, opened):
    saved(tmp_path / "t10k-images.idx3-ubyte", idx(IMAGES))
    saved(tmp_path / "t10k-labels-idx1-ubyte.gz", gzip.compress(idx(LABELS)))
    saved(tmp_path / "train-labels-idx1-ubyte", idx(LABELS[::-1]))
    data = sure(tmp_path / opened).data
    assert (data.image, data.inputs.tolist()) == ((3, 4), IMAGES.reshape(6, 12).tolist())
    assert data.targets.argmax(axis=1).tolist() == LABELS.tolist()


def test_idx_faults_are_named(tmp_path):
    path = saved(tmp_path / "a-images-idx3-ubyte", idx(IMAGES))
    with pytest.raises(NnsimError, match="labels are not beside it"):
        read_source(path)
    saved(tmp_path / "a-labels-idx1-ubyte", idx(LABELS[:5]))
    with pytest.raises(NnsimError, match="6 samples but 5 labels"):
        read_source(path)
    with pytest.raises(NnsimError, match="should hold 88 bytes"):
        read_source(saved(path, idx(IMAGES)[:-1]))


def test_an_npz_brings_its_own_test_set(tmp_path):
    path = tmp_path / "digits.npz"
    np.savez(path, x_test=IMAGES[:2], y_test=LABELS[:2], x_train=IMAGES, y_train=LABELS)
    data = sure(path).data
    assert (data.image, data.test_rows) == ((3, 4), (6, 8))
    assert (data.inputs[6:] == data.inputs[:2]).all()


def test_an_npz_may_have_words_gaps_and_samples_as_columns(tmp_path):
    path = tmp_path / "t.npz"
    np.savez_compressed(path, X=[[0.5, np.nan, 2], [3, 4, 5]], Y=[["b", "a", "a"]])
    reading = sure(path, missing="drop")
    assert (reading.data.inputs.tolist(), reading.dropped) == ([[0.5, 3], [2, 5]], 1)
    assert reading.data.targets.tolist() == [[1], [0]]


def test_an_npz_of_unknown_arrays_offers_them(tmp_path):
    np.savez(path := tmp_path / "t.npz", one=np.eye(3), other=[[0.5, 0], [1.5, 1]])
    assert doubted(read(path)) == ["sheet"]
    assert sure(path, sheet="other").data.inputs.tolist() == [[0.5], [1.5]]


@pytest.mark.parametrize(
    "arrays",
    [
        {"x": [1, 2, 3], "y": [0.5, 1.5, 2], "y_exact": [9, 8, 7]},
        {"t": [9, 8, 7], "x": [1, 2, 3], "y": [0.5, 1.5, 2]},
        {"valid_inputs": [9, 8, 7], "inputs": [1, 2, 3], "targets": [0.5, 1.5, 2]},
    ],
)
def test_other_arrays_do_not_displace_the_inputs_and_the_targets(tmp_path, arrays):
    np.savez(path := tmp_path / "t.npz", **arrays)
    data = sure(path).data
    assert (data.inputs.tolist(), data.targets.tolist()) == ([[1], [2], [3]], [[0.5], [1.5], [2]])


def test_an_npz_is_never_unpickled(tmp_path):
    class Trap:
        def __reduce__(self):
            return (tmp_path / "ran").touch, ()

    np.savez(path := tmp_path / "t.npz", x=np.array([Trap()]), y=[1])
    with pytest.raises(NnsimError, match="can run code"):
        read_source(path)
    assert not (tmp_path / "ran").exists()


def test_tables_are_told_from_other_files(tmp_path):
    files = {"a.CSV.gz": b"", "x-idx3-ubyte": b"", "points": b"1 2\n3 4"}
    others = {"a.nnsim": b"1 2", "a.png": b"\x89PNG 1", "a.json": b'{"a": 1}', "a.bin": b"1\0"}
    found = [n for n, content in (files | others).items() if is_table(saved(tmp_path / n, content))]
    assert found == list(files)


def test_damaged_and_absent_files_are_named(tmp_path):
    np.savez(whole := tmp_path / "whole.npz", x=IMAGES, y=LABELS)
    for content in (whole.read_bytes()[:-30], gzip.compress(b"1,2\n" * 99)[:-9]):
        with pytest.raises(NnsimError, match="cut is damaged"):
            read_source(saved(tmp_path / "cut", content))
    with pytest.raises(NnsimError, match=r"absent\.csv cannot be read"):
        read_source(tmp_path / "absent.csv")


def test_gzip_is_unpacked_only_up_to_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(unpacking, "MAX_FILE_BYTES", 2**20)
    with pytest.raises(NnsimError, match="more than 1 MB"):
        read_source(saved(tmp_path / "t.csv.gz", gzip.compress(b"0" * 2**21)))


def test_sizes_that_a_file_claims_are_checked_before_anything_is_made(tmp_path):
    header = io.BytesIO()
    claim = {"descr": "<f8", "fortran_order": False, "shape": (90_000, 8000)}
    np.lib.format.write_array_header_1_0(header, claim)
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(tmp_path / "far.xlsx")
    shared = {
        "xl/workbook.xml": "<w/>",
        "xl/sharedStrings.xml": f"<sst><si><t>{'a' * 10**6}</t></si></sst>",
        "xl/sheet.xml": "<s><row>" + '<c t="s"><v>0</v></c>' * 300 + "</row></s>",
    }
    for path, words in (
        (zipped(tmp_path / "t.npz", {"x.npy": header.getvalue()}), "720,000,000 cells"),
        (saved(tmp_path / "t-ubyte", struct.pack(">4I", 0x803, 2**31, 28, 28)), "rows"),
        (tmp_path / "far.xlsx", "spans over"),
        (ods(tmp_path / "t.ods", ods_row([1], down=10**6, across=10**4)), "spans over"),
        (zipped(tmp_path / "shared.xlsx", shared), "more than 256 MB"),
        (zipped(tmp_path / "deep.xlsx", {"xl/workbook.xml": "<a>" * 999}), "nested"),
    ):
        with pytest.raises(NnsimError, match=words):
            read_source(path)


def test_text_past_the_limits_is_refused():
    with pytest.raises(NnsimError, match="line 2: it is over"):
        source_of_text("a,b\n" + "1," * limits.MAX_LINE)
    with pytest.raises(NnsimError, match="lines"):
        source_of_text("1\n" * (limits.MAX_LINES + 1))
    assert "100,001 rows" in read("1,2\n" * (limits.MAX_SAMPLES + 1)).problem
    words = table("word,x,y", [[f"w{n}", n % 7, n % 2] for n in range(3000)])
    assert sure(words).inputs == ["x"]
    assert "3,000 different values" in read(words, roles={0: "category"}).problem
    assert "3,000 different values" in read(words, target="word").problem


@pytest.mark.parametrize("kind", [NnsimError, OSError, MemoryError])
@pytest.mark.parametrize("name", ["t.npz", "t.csv.gz"])
def test_cancelling_at_any_moment_passes_the_exception_through(tmp_path, kind, name):
    np.savez(tmp_path / "t.npz", x=IMAGES[:, 0], y=LABELS)
    saved(tmp_path / "t.csv.gz", gzip.compress(b"1,2,a\n3,4,b"))

    def load(progress):
        return understand(read_source(tmp_path / name, progress), progress=progress)

    shares = []
    load(shares.append)
    assert min(shares) >= 0 and shares[-1] == 1
    for moment in range(len(shares)):
        calls, reason = iter(range(len(shares))), kind()

        def cancel(_, calls=calls, moment=moment, reason=reason):
            if next(calls) == moment:
                raise reason

        with pytest.raises(kind) as raised:
            load(cancel)
        assert raised.value is reason
