"""The typefaces that come with nnsim, so that the window and the PDFs are alike everywhere.

DejaVu has the sub- and superscripts and the signs of the maths. Paper is set in STIX, as formulas
are. Qt looks among the system's fonts for what these lack, such as a name in Chinese.
"""

from functools import cache
from importlib.util import find_spec
from pathlib import Path

from PySide6.QtGui import QFont, QFontDatabase, QScreen

SANS, SERIF, MONO = "DejaVu Sans", "STIXGeneral", "DejaVu Sans Mono"
_SERIF_SIGNS = "DejaVu Serif"
_FILES = {
    SANS: ("DejaVuSans", "-Bold", "-Oblique", "-BoldOblique"),
    MONO: ("DejaVuSansMono", "-Bold", "-Oblique", "-BoldOblique"),
    SERIF: ("STIXGeneral", "Bol", "Italic", "BolIta"),
    _SERIF_SIGNS: ("DejaVuSerif", "-Bold", "-Italic", "-BoldItalic"),
}
FAMILIES = tuple(_FILES)
# Where Qt looks next for a character that a family lacks.
_BEHIND = {SANS: (), MONO: (SANS,), SERIF: (_SERIF_SIGNS, SANS)}
_SYSTEM_SIZE = 12  # pixels, of Windows' text as it comes; other desktops' is up to a fifth larger


@cache
def folder() -> Path:
    """Matplotlib is installed for this folder alone, and is never imported."""
    package = find_spec("matplotlib")
    if package is None or not package.submodule_search_locations:
        raise ModuleNotFoundError("No module named 'matplotlib'", name="matplotlib")
    return Path(package.submodule_search_locations[0], "mpl-data", "fonts", "ttf")


def files(family: str) -> list[Path]:
    """Regular, bold, italic, and both."""
    name, *styles = _FILES[family]
    return [folder() / f"{name}{style}.ttf" for style in ("", *styles)]


@cache
def load() -> None:
    """Qt must have started."""
    for family in FAMILIES:
        for path in files(family):
            QFontDatabase.addApplicationFont(str(path))


def font(family: str, size: int, bold: bool = False) -> QFont:
    """`size` is in pixels, since a point is a third larger on Windows than on a Mac."""
    result = QFont([family, *_BEHIND[family]])
    result.setPixelSize(size)
    result.setBold(bold)
    # Full hinting, which Windows would choose, changes the widths of letters.
    result.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
    return result


def system_enlargement(screen: QScreen) -> float:
    """How many times its usual size the system's own text is, apart from the display's scaling."""
    points = QFontDatabase.systemFont(QFontDatabase.SystemFont.GeneralFont).pointSizeF()
    return points * screen.logicalDotsPerInch() / 72 / _SYSTEM_SIZE
