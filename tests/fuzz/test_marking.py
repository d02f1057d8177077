"""Spoilt marking and spoilt tables of marks give a clear message, or else marking that works."""

import io
import json
import random
import zipfile

import pytest

from nnsim.commands.marks_report import marks_report
from nnsim.teaching.marking.document.merging import with_marks
from nnsim.teaching.marking.document.saving import read_marking, write_marking
from nnsim.teaching.marking.marks_table import write_table
from tests.course_sites import write_zip
from tests.teaching.markbook.handed_in import HALF, give, marking

from . import damage
from .test_fuzz import ROUNDS, clear_errors

CASES = 200


def spoilt(rng, content):
    if not content.startswith(b"PK"):
        return rng.choice([damage.spoil_bytes, damage.spoil_words])(rng, content)
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    if "marking.json" not in members or rng.random() < 0.3:
        return rng.choice([damage.spoil_bytes, damage.spoil_archive])(rng, content)
    raw, donor = (json.loads(members["marking.json"]) for _ in range(2))
    members["marking.json"] = json.dumps(damage.spoil_json(rng, raw, [donor]))
    return write_zip(io.BytesIO(), members).getvalue()


@pytest.mark.parametrize("round_", range(ROUNDS))
@pytest.mark.parametrize("name", ["lab.nnmarks", "marks.csv", "marks.xlsx"])
def test_spoilt_marks(name, round_, tmp_path):
    book, path, accepted = marking(tmp_path), tmp_path / name, 0
    marked = give(give(book, "7001", 1.5, "Al", "Thin."), "7002", 1, "Bo", "Near.", HALF)
    marked = marked.with_owner(book.rows[2], "7003")
    (write_marking if name == "lab.nnmarks" else write_table)(marked, path)
    content = path.read_bytes()
    for seed in range(round_ * CASES, (round_ + 1) * CASES):
        path.write_bytes(spoilt(random.Random(seed), content))
        try:
            books = []
            with clear_errors():
                books += [read_marking(path)] if name == "lab.nnmarks" else []
                books.append(with_marks(book, path).book)
            for each in books:
                json.dumps(marks_report(each)[0], allow_nan=False)
                write_table(each, tmp_path / "again.csv")
            accepted += bool(books)
        except Exception as error:
            error.add_note(f"seed {seed}")
            raise
    assert CASES / 20 < accepted < CASES * 0.95, "both outcomes are tried"
