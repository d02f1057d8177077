"""A document's network and training in other programs' formats, and weights back again."""

from .formats import FORMATS, Format, export
from .weights.reading import holds_weights, import_weights

__all__ = ["FORMATS", "Format", "export", "holds_weights", "import_weights"]
