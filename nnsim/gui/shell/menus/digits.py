"""More or fewer digits, in every view at once."""

from nnsim.gui.appearance import looks, theme
from nnsim.gui.layout.bench import Bench
from nnsim.gui.layout.menu_entries import Command
from nnsim.language import tr
from nnsim.text.precision import CHOICES, MOST, USUAL


def _change(bench: Bench, by: int) -> None:
    place = CHOICES.index(theme.look.digits) + by
    digits = CHOICES[min(max(place, 0), len(CHOICES) - 1)]
    looks.change(theme.look._replace(digits=digits))
    bench.hub.changed.emit()  # for what is not a view, such as a lesson's verdict
    if digits == USUAL:
        text = tr("Numbers show the usual {digits} digits, and more where they are needed.")
    elif digits == MOST:
        text = tr("Numbers show {digits} digits where there is room. Copy a cell to get them all.")
    else:
        text = tr("Numbers show {digits} digits where there is room.")
    bench.hub.told.emit(text.format(digits=digits))


DIGITS: list[Command[Bench]] = [
    Command("more_digits", tr("More &digits"), lambda b: _change(b, 1), "Ctrl+G"),
    Command("fewer_digits", tr("F&ewer digits"), lambda b: _change(b, -1), "Ctrl+Shift+G"),
]
