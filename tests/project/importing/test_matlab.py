"""MATLAB's files, as SciPy writes them."""

import struct
import zlib

import numpy as np
import pytest
import scipy.io
import scipy.sparse

from nnsim.core.errors import NnsimError
from nnsim.project.importing.formats import mat_survey, matlab

from .helpers import doubted, read, saved, sure

X = np.arange(24).reshape(8, 3) / 4 - 1
Y = np.array([0.0, 1, 1, 0, 1, 0, 0, 1])


@pytest.fixture(params=[False, True], ids=["plain", "compressed"])
def mat(tmp_path, request):
    def write(**variables):
        scipy.io.savemat(tmp_path / "t.mat", variables, do_compression=request.param)
        return tmp_path / "t.mat"

    return write


@pytest.mark.parametrize(
    "variables",
    [
        {"X": X, "y": Y[:, None]},
        {"X": X, "y": Y, "lambda": 0.1, "cube": np.ones((2, 2, 2)), "note": "hello"},
        {"P": X.T, "T": Y},
        {"x": X.T, "t": Y[:, None]},
        {"wineInputs": X.T, "wineTargets": Y > 0},
        {"data": {"X": X, "y": Y, "source": scipy.sparse.eye(2)}},
        {"sizes": X, "answers": Y},
        {"table": np.c_[X, Y]},
        {"a": X[:, 0], "x": X[:, 1], "y": X[:, 2], "label": Y},
    ],
)
def test_inputs_and_targets_are_found_whichever_way_they_lie(mat, variables):
    data = sure(mat(**variables)).data
    assert (data.inputs.tolist(), data.targets.ravel().tolist()) == (X.tolist(), Y.tolist())


def test_as_many_outputs_as_inputs_still_lie_in_columns_unless_the_user_says_no(mat):
    path = mat(P=X.T, T=-X.T)
    assert sure(path).data.targets.tolist() == (-X).tolist()
    assert sure(path, transposed=False).data.inputs.shape == (3, 8)


def test_a_wide_matrix_alone_is_a_doubt(mat):
    path = mat(samples=np.tile(np.c_[X, Y].T, 6))
    assert doubted(read(path)) == ["transposed"]
    assert sure(path, transposed=True).data.inputs[:8].tolist() == X.tolist()


@pytest.mark.parametrize("kind", [object, str])
def test_labels_may_be_cells_or_rows_of_letters(mat, kind):
    species = np.array(["owl", "wren"] * 4, dtype=kind)
    assert sure(mat(meas=X, species=species)).classes == {"owl": 4, "wren": 4}


def test_a_test_set_comes_along(mat):
    data = sure(mat(Xtrain=X, ytrain=Y, Xtest=X[:2], ytest=Y[:2])).data
    assert (data.test_rows, data.inputs[8:].tolist()) == ((8, 10), X[:2].tolist())


@pytest.mark.parametrize("inputs", [scipy.sparse.csc_matrix(X), X * 1j, X.reshape(8, 1, 3)])
def test_what_is_no_plain_matrix_is_refused_by_name(mat, inputs):
    with pytest.raises(NnsimError, match='"X" is not a plain matrix'):
        read(mat(X=inputs, y=Y))


def test_other_versions_are_refused_with_the_command_that_converts_them(tmp_path):
    scipy.io.savemat(tmp_path / "old.mat", {"X": X}, format="4")
    new = b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM" + bytes(384) + b"\x89HDF"
    octave = b"# Created by Octave 9\n# name: X\n 1 2\n 3 4\n# name: y\n 0 1\n 1 0\n"
    for path in (
        tmp_path / "old.mat",
        saved(tmp_path / "a.mat", new),
        saved(tmp_path / "b", octave),
    ):
        with pytest.raises(NnsimError, match="'-v7'"):
            read(path)


def test_sizes_are_checked_before_anything_is_made(tmp_path, monkeypatch):
    scipy.io.savemat(path := tmp_path / "t.mat", {"X": X})
    content = path.read_bytes()
    vast = content.replace(struct.pack("<2i", 8, 3), struct.pack("<2i", 2**31 - 1, 3))
    with pytest.raises(NnsimError, match="not a plain matrix"):
        read(saved(tmp_path / "vast.mat", vast))
    monkeypatch.setattr(matlab, "MOST_NUMBERS", 20)
    with pytest.raises(NnsimError, match="24 numbers"):
        read(path)
    monkeypatch.setattr(mat_survey, "MAX_FILE_BYTES", 2**20)
    packed = zlib.compress(content[128:] + bytes(2**21))
    with pytest.raises(NnsimError, match="holds more than"):
        read(saved(path, content[:128] + struct.pack("<2I", 15, len(packed)) + packed))
