"""The interface's words in another language, from a file of Qt Linguist's.

The .ts file is read as it is, with no Qt, so that messages from the maths are translated too.
"""

import locale
import os
import re
import sys
from functools import cache
from pathlib import Path
from string import Formatter

from .resources import resource


def language() -> str:
    """Such as de_AT, or the path of a .ts file."""
    # The name as it stands: `getlocale` raises for one that is not in Python's own table.
    system = re.split("[.@]", locale.setlocale(locale.LC_CTYPE))[0]
    return os.environ.get("NNSIM_LANGUAGE") or system


def _fields(text: str) -> set[tuple[str | None, ...]] | None:
    try:
        return {field[1:] for field in Formatter().parse(text) if field[1] is not None}
    except ValueError:
        return None


@cache
def _translations() -> dict[str, str]:
    name = language()
    shipped = (resource(f"translations/nnsim_{code}.ts") for code in (name, name.split("_")[0]))
    paths = [Path(name)] if name.endswith(".ts") else list(filter(Path.is_file, shipped))
    if not paths:
        return {}
    from xml.etree import ElementTree

    try:
        tree = ElementTree.parse(paths[0])
    except (OSError, ElementTree.ParseError) as error:
        # Strings are looked up on import, before there is anything to catch an error.
        print(f"nnsim: {paths[0]} cannot be read ({error}). Using English.", file=sys.stderr)
        return {}
    found = {}
    for message in tree.iter("message"):
        source, words = message.findtext("source", ""), message.findtext("translation", "")
        # One whose {fields} are not the source's could not be filled in.
        if words and _fields(words) == _fields(source):
            found[source] = words
    return found


def is_translated() -> bool:
    return bool(_translations())


def tr(text: str, /, **fields: object) -> str:
    """`text` translated, with its {fields} filled in. pyside6-lupdate needs it as a literal."""
    words = _translations().get(text, text)
    return words.format_map(fields) if fields else words
