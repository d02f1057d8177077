"""Which keys a shortcut has on this system, and what this system calls them.

The source gives every key as Qt spells it, and the manual and the lessons as a PC labels it.
"""

import re

from PySide6.QtCore import QKeyCombination, Qt
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence

from nnsim.language import tr

from . import mac

_ARROWS = {"Left": "←", "Right": "→", "Up": "↑", "Down": "↓"}
_WORDS = {"PgDown": tr("Page Down"), "PgUp": tr("Page Up"), "Arrows": tr("arrow keys")}
_PC_WORDS = {"Return": tr("Enter"), "Ctrl": tr("Ctrl"), "Alt": tr("Alt"), "Shift": tr("Shift")}
_MAC_WORDS = {"Del": "Delete", "Ctrl": "Command", "Alt": "Option"}
_MAC_SIGNS = {"Meta": "⌃", "Alt": "⌥", "Shift": "⇧", "Ctrl": "⌘"}  # in Apple's order

_FROM_LABEL = {"Enter": "Return", "Delete": "Del", "Page Down": "PgDown", "Page Up": "PgUp"}
_FROM_LABEL |= {sign: name for name, sign in _ARROWS.items()}
_CHORD = r"\b(?:(?:Ctrl|Alt|Shift)\+)+(?:Page Up|Page Down|[A-Z]\w*|[\d←→↑↓.,+=-])"
_CODE = r"(?s:```.*?```)|`[^`\n]*`"
# A teacher's "F11" may be a cell of a spreadsheet, and "Enter" a verb.
_IN_A_LESSON = re.compile(rf"{_CODE}|({_CHORD}|(?<=[Pp]ress )Enter\b)")
_IN_THE_MANUAL = re.compile(rf"{_CODE}|({_CHORD}|\b(?:Ctrl|Alt|Enter|F\d+)\b)")


def bound(keys: str) -> str:
    """The keys that stand for these on this system."""
    return mac.INSTEAD.get(keys, keys) if mac.IS_MAC else keys


def in_order(choices: str) -> list[str]:
    """Of keys with spaces between them. A Mac's function keys need fn, so there they come last."""
    keys = choices.split()
    return sorted(keys, key=lambda x: bool(re.search(r"F\d", x))) if mac.IS_MAC else keys


def sequences(choices: str) -> list[QKeySequence]:
    return [QKeySequence(bound(keys)) for keys in in_order(choices)]


def is_key_of(action: QAction, event: QKeyEvent) -> bool:
    held = event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier  # a Mac's arrows have it
    return QKeySequence(QKeyCombination(held, Qt.Key(event.key()))) in action.shortcuts()


def key_name(keys: str) -> str:
    """Such as Ctrl+Shift+Z, or ⇧⌘Z."""
    *held, last = re.split(r"\+(?=.)", bound(keys))
    words = _ARROWS | _WORDS | (_MAC_WORDS if mac.IS_MAC else _PC_WORDS)
    name = words.get(last, last)
    if not mac.IS_MAC:
        return "+".join([*(words[each] for each in held), name])
    signs = "".join(sign for each, sign in _MAC_SIGNS.items() if each in held)
    return f"{signs} {name}" if signs and name[1:2].isalpha() else signs + name


def for_a_lesson(markdown: str) -> str:
    """With its keys named as on this system. Code stays as it is."""
    return _renamed(_IN_A_LESSON, markdown)


def for_the_manual(markdown: str) -> str:
    return _renamed(_IN_THE_MANUAL, markdown)


def _renamed(pattern: re.Pattern[str], markdown: str) -> str:
    def name(found: re.Match[str]) -> str:
        if not found[1]:
            return found[0]
        held, plus, last = found[1].rpartition("+")
        return escaped(key_name(held + plus + _FROM_LABEL.get(last, last)))

    return pattern.sub(name, markdown) if mac.IS_MAC else markdown


def escaped(name: str) -> str:
    """For Markdown, in which ⌘] would end a link."""
    return re.sub(r"[][]", r"\\\g<0>", name)
