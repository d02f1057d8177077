"""The table of formats, and the one way to write any of them."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

from nnsim.core.errors import quoted, refusal, require_choice
from nnsim.language import tr
from nnsim.project.atomic import replacing
from nnsim.project.documents.base import BaseDocument
from nnsim.text.precision import usual_digits

from . import latex, map_tables, recall_tables, step_tables
from .code import hopfield_script, numpy_script, onnx_model, torch_module
from .output import Output
from .weights import weights_csv, weights_npz


class Format(NamedTuple):
    label: str
    suffix: str
    about: str
    writers: Mapping[str, Callable[..., list[str]]]  # by kind; each takes a document and an Output


# In the menu's order. The first with a suffix is what that suffix means.
FORMATS = {
    "onnx": Format(
        tr("ONNX model"),
        ".onnx",
        tr("A model for onnxruntime and other tools"),
        {"layers": onnx_model.write},
    ),
    "numpy": Format(
        tr("NumPy script"),
        ".py",
        tr("A short script with the weights and predict(x)"),
        {"layers": numpy_script.write, "hopfield": hopfield_script.write},
    ),
    "torch": Format(
        tr("PyTorch module"),
        ".py",
        tr("An nn.Module with the weights loaded"),
        {"layers": torch_module.write},
    ),
    "weights": Format(
        tr("Weights as CSV"),
        ".csv",
        tr("A table for each layer, to edit in a spreadsheet and import again"),
        {
            "layers": weights_csv.write,
            "hopfield": weights_csv.write_hopfield,
            "map": map_tables.write_prototypes,
        },
    ),
    "npz": Format(
        tr("Weights as NumPy arrays"),
        ".npz",
        tr("W1, b1, … for numpy.load; imports again"),
        {"layers": weights_npz.write, "hopfield": weights_npz.write_hopfield},
    ),
    "trace": Format(
        tr("Trace as CSV"),
        ".csv",
        tr("What each step saw and did"),
        {
            "layers": step_tables.write_trace,
            "hopfield": recall_tables.write_trace,
            "map": map_tables.write_trace,
        },
    ),
    "curve": Format(
        tr("Learning curve as CSV"),
        ".csv",
        tr("The error and accuracy of each part of the data, along the timeline"),
        {
            "layers": step_tables.write_curve,
            "hopfield": recall_tables.write_curve,
            "map": map_tables.write_curve,
        },
    ),
    "latex": Format(
        tr("Matrices as LaTeX"),
        ".tex",
        tr("The equations and matrices, as a document that compiles"),
        {"layers": latex.write, "hopfield": latex.write_hopfield},
    ),
    "winners": Format(
        tr("Winners as CSV"),
        ".csv",
        tr("Each sample's nearest unit, and its distance"),
        {"map": map_tables.write_winners},
    ),
}


@usual_digits()
def export(
    document: BaseDocument,
    path: Path,
    kind: str | None = None,
    progress: Callable[[float], None] | None = None,
) -> list[str]:
    """Write `path` whole or not at all, and return notes for the user."""
    kind = _kind_of(path) if kind is None else kind
    require_choice(tr("The kind of export"), kind, FORMATS)
    entry = FORMATS[kind]
    if document.kind == "hopfield" and kind in ("onnx", "torch"):
        raise refusal(
            "The {label} export cannot express a Hopfield network, which repeats its "
            "updates until it settles. Export a NumPy script instead.",
            label=entry.label,
        )
    write = document.look_up(entry.writers, tr("The {label} export", label=entry.label))
    with replacing(path) as stream:
        notes = write(document, Output(stream, progress or (lambda share: None)))
    if path.name in ("numpy.py", "torch.py", "json.py"):
        notes.append(
            tr(
                "Rename it before you run it: {name} hides the library {stem}.",
                name=path.name,
                stem=path.stem,
            )
        )
    return notes


def _kind_of(path: Path) -> str:
    for kind, entry in FORMATS.items():
        if entry.suffix == path.suffix.lower():
            return kind
    suffixes = ", ".join(dict.fromkeys(entry.suffix for entry in FORMATS.values()))
    raise refusal(
        "{name} names no format. End it with one of: {suffixes}.",
        name=quoted(path.name),
        suffixes=suffixes,
    )
