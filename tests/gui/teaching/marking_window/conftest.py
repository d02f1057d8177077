import pytest

from nnsim.teaching.marking.document.saving import write_marking
from tests.teaching.markbook.handed_in import marking

from .marker import Marker


@pytest.fixture
def saved(tmp_path):
    write_marking(marking(tmp_path), path := tmp_path / "lab.nnmarks")
    return path


@pytest.fixture
def me(sit_down, saved):
    """With saved marking open: 7001 to 7003 have handed in, and 7004 and 7005 have not."""
    return sit_down(saved, Marker)
