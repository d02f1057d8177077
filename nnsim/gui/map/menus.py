"""What the menus hold for a map. It imports none of the bench, so that the window opens sooner."""

from collections.abc import Mapping, Sequence
from typing import Any

from nnsim.gui.layout.bench import Starter
from nnsim.gui.layout.menu_entries import Command, Entry, Slot, Submenu
from nnsim.language import tr
from nnsim.project.documents.base import BaseDocument


def _new_map() -> BaseDocument:
    from nnsim.project.edits.map_edits import new_map

    return new_map()


STARTER = Starter("new_map", tr("New &map (self-organising)"), _new_map)
# Each is given the `MapBench`. A name that the layered bench has too takes its words and keys.
ENTRIES: Mapping[Slot, Sequence[Entry[Any]]] = {
    "network": [
        Command(
            "show_map", tr("&Grid and neighbours…"), lambda b: b.show_map_page(), view="side_map"
        ),
        Command("place_again", tr("Start again with the next &seed"), lambda b: b.next_seed()),
    ],
    "data": [
        Submenu(tr("&Built-in data"), lambda b, menu: b.dataset_items(menu)),
        Submenu(tr("&Inputs are"), lambda b, menu: b.scaling_items(menu)),
        Command("add_sample", "", lambda b: b.add_sample()),
        Command("clear_samples", "", lambda b: b.delete_all_samples()),
    ],
    "after_step": [Command("phase", "", lambda b: b.player.phase())],
    "train": [Command("experiments", "", lambda b: b.show_experiments())],
    "lessons": [Command("practice", "", lambda b: b.player.toggle_practice())],
    "zoom": [Command("fit", "", lambda b: b.input_space.plot.fit())],
    "after_weights": [Command("show_samples", "", lambda b: b.bring_forward("samples"))],
}
