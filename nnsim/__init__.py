"""nnsim, a neural-network simulator for teaching labs.

This is the Python API; docs/scripting.md describes it. Importing it loads no Qt.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from .paused_gc import paused_gc

with paused_gc():
    from .core.errors import NnsimError
    from .project.documents.hopfield import HopfieldDocument
    from .project.documents.layered import Document
    from .project.edits.autoencoder import set_autoencoder
    from .project.edits.data_edits import set_shift
    from .project.edits.training import Result
    from .project.edits.weight_edits import use_best
    from .project.file.reader import load
    from .project.file.writer import save
    from .project.starters import new

if TYPE_CHECKING:
    from .project.diagnosis import diagnose
    from .project.documents.map import MapDocument
    from .project.importing.pictures.samples import read_pictures
    from .project.importing.unattended import read_table
    from .project.scripting import (
        export,
        hopfield,
        import_weights,
        predict,
        recall,
        self_organising_map,
        set_data,
        set_features,
        set_layer,
        set_training,
        train,
    )

__all__ = [
    "Document",
    "HopfieldDocument",
    "MapDocument",
    "NnsimError",
    "Result",
    "diagnose",
    "export",
    "hopfield",
    "import_weights",
    "load",
    "new",
    "predict",
    "read_pictures",
    "read_table",
    "recall",
    "save",
    "self_organising_map",
    "set_autoencoder",
    "set_data",
    "set_features",
    "set_layer",
    "set_shift",
    "set_training",
    "train",
    "use_best",
]


def __getattr__(name: str) -> object:
    """The importer, the exports and the diagnosis load on first use, so the window opens sooner."""
    if name not in __all__:
        raise AttributeError(f"module 'nnsim' has no attribute {name!r}")
    module = {
        "diagnose": "diagnosis",
        "read_table": "importing.unattended",
        "read_pictures": "importing.pictures.samples",
    }.get(name, "scripting")
    return getattr(import_module(f"nnsim.project.{module}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
