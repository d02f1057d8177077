"""What can be done to the memories. The side panel and the menu bar share these."""

import numpy as np
from PySide6.QtWidgets import QWidget

from nnsim.gui.widgets import dialogs
from nnsim.language import tr
from nnsim.project.edits import hopfield_edits

from .hub import HopfieldHub


def add_blank(hub: HopfieldHub) -> None:
    blank = np.zeros(hub.document.network.size, dtype=np.bool_)
    hub.apply(tr("Add a memory"), hopfield_edits.add_memories, [blank])


def add_random(hub: HopfieldHub) -> None:
    hub.apply(tr("Add a memory"), hopfield_edits.add_random)


def ask_letters(hub: HopfieldHub, parent: QWidget) -> None:
    def use(text: str) -> None:
        hub.session.apply(tr("Add letters"), hopfield_edits.add_letters, text)

    prompt = tr("Letters from A to Z, each to be a memory:")
    dialogs.ask_text(parent, tr("Add letters"), prompt, "", use)


def remove_memory(hub: HopfieldHub) -> None:
    if hub.session.memory is None:
        hub.refused.emit(tr("There is no memory to delete."))
    else:
        hub.apply(tr("Delete the memory"), hopfield_edits.remove_memory, hub.session.memory)


def store_again(hub: HopfieldHub) -> None:
    if hub.document.network.given is None:
        hub.refused.emit(tr("The weights already store the memories: none was set by hand."))
    hub.apply(tr("Store the memories"), hopfield_edits.store_again)
