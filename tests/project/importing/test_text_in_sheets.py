"""A workbook's numbers that were stored as text."""

import pytest
from openpyxl import Workbook

from .helpers import read, sure


def book(path, length, mass):
    workbook = Workbook()
    for row in (["length", "mass", "class"], [1.5, 3, "a"], [length, mass, "b"], [4, 5, "a"]):
        workbook.active.append(row)
    workbook.save(path / "t.xlsx")
    return path / "t.xlsx"


def test_a_point_among_decimal_commas_could_part_thousands(tmp_path):
    problem = read(book(tmp_path, "2,5", "1.416")).problem
    assert 't.xlsx, row 3: among decimal commas, "1.416" could mean 1416.' in problem


@pytest.mark.parametrize(("length", "mass"), [("2,5", 1.416), ("2.5", "1.416")])
def test_a_real_number_or_a_point_among_points_is_a_decimal(tmp_path, length, mass):
    assert sure(book(tmp_path, length, mass)).data.inputs[1].tolist() == [2.5, 1.416]
