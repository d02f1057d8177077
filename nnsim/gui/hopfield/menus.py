"""What the menus hold for a Hopfield network. Like a map's, it imports none of the bench."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from nnsim.gui.layout.bench import Starter
from nnsim.gui.layout.menu_entries import Command, Entry, Slot
from nnsim.language import tr
from nnsim.project.edits.hopfield_edits import first_document

from . import commands
from .hub import HopfieldHub


def _edit(name: str, text: str, act: Callable[[HopfieldHub], None]) -> Command[Any]:
    return Command(name, text, lambda bench: act(bench.hub))


STARTER = Starter("new_hopfield", tr("New &Hopfield network"), first_document)
# Each is given the `HopfieldBench`.
ENTRIES: Mapping[Slot, Sequence[Entry[Any]]] = {
    "network": [_edit("store_again", tr("&Store the memories again"), commands.store_again)],
    "data": [
        _edit("add_blank", tr("Add a &blank memory"), commands.add_blank),
        Command("add_letters", tr("Add &letters…"), lambda b: commands.ask_letters(b.hub, b)),
        _edit("add_random", tr("Add a &random memory"), commands.add_random),
        None,
        _edit("remove_memory", tr("&Delete the selected memory"), commands.remove_memory),
    ],
}
