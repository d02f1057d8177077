import pytest

from .handed_in import marking


@pytest.fixture
def book(tmp_path):
    return marking(tmp_path)
