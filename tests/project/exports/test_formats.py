"""Choosing a format."""

import subprocess
import sys

import pytest

import nnsim
from nnsim import NnsimError
from nnsim.project.exports import FORMATS, export
from tests.documents import gate


@pytest.mark.parametrize(("name", "start"), [("a.PY", '"""A 2-1'), ("a.Csv", "nnsim weights")])
def test_a_suffix_in_any_case_means_the_first_format_that_has_it(tmp_path, name, start):
    export(gate(), tmp_path / name)
    text = (tmp_path / name).read_text("utf-8-sig")
    assert text.startswith(start) and "torch" not in text


@pytest.mark.parametrize(
    ("name", "kind", "message"),
    [
        ("a.h5", None, r"End it with one of: \.onnx, \.py, \.csv, \.npz, \.tex"),
        ("a.py", "keras", "Use one of: onnx, numpy, torch, weights, npz, trace, curve, latex"),
        ("absent/a.py", None, "could not be written"),
    ],
)
def test_a_wrong_name_or_kind_is_refused(tmp_path, name, kind, message):
    with pytest.raises(NnsimError, match=message):
        export(gate(), tmp_path / name, kind)


@pytest.mark.parametrize("kind", ["onnx", "torch"])
def test_what_cannot_express_a_hopfield_network_says_so(tmp_path, kind):
    with pytest.raises(NnsimError, match="cannot express a Hopfield network"):
        export(nnsim.hopfield([[1, -1]]), tmp_path / "a", kind)
    assert not (tmp_path / "a").exists()


def test_a_hopfield_network_without_memories_goes_out(tmp_path):
    doc = nnsim.hopfield([[1, -1]])
    doc = doc.edited(memories=doc.network.memories[:0])
    for kind in FORMATS.keys() - {"onnx", "torch", "winners"}:
        export(doc, tmp_path / kind, kind)
        assert (tmp_path / kind).stat().st_size


def test_the_slow_libraries_load_only_when_used():
    code = (
        "import sys, nnsim.project.exports; print({'onnx', 'charset_normalizer'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
