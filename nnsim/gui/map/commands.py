"""What can be done to a map as a whole. The side panel and the menu bar share these."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QIcon
from PySide6.QtWidgets import QMenu

from nnsim.core.data.samples import Data, Recipe
from nnsim.core.limits import MAX_SEED
from nnsim.core.map.data import MAP_DATASETS, map_dataset, samples_of, usual_recipe
from nnsim.gui.appearance import icons, theme
from nnsim.gui.training.drawing import when_drawn
from nnsim.gui.widgets.controls import add_item
from nnsim.language import tr
from nnsim.project.documents.map import MapDocument
from nnsim.project.edits import data_edits, map_edits
from nnsim.project.new_run import own_notes

from .hub import MapHub


def _on_data(document: MapDocument, data: Data, scale: bool | None, keep: bool) -> MapDocument:
    """An example's notes were for its own data, so they go unless it is to `keep` them."""
    changed = map_edits.use_data(document, data, scale)
    return changed if keep else replace(changed, notes=own_notes(document))


def _show_new_data(hub: MapHub) -> None:
    hub.seek_wanted.emit(0)  # which pauses the run on the last data
    if hub.document.network.inputs > 2 and hub.document.network.size > 1:
        hub.view_wanted.emit("u_matrix")


def use_table(hub: MapHub, data: Data, scale: bool) -> None:
    hub.session.apply(tr("Import the table"), _on_data, data, scale, hub.session.lesson is not None)
    _show_new_data(hub)


def use_dataset(hub: MapHub, recipe: Recipe) -> None:
    def use() -> None:
        old = hub.document.data.recipe
        again = old is not None and old.name == recipe.name
        label = tr("Use {label}", label=map_dataset(recipe.name).label)
        keep = again or hub.session.lesson is not None
        label = tr("Remake the data") if again else label
        if hub.apply(label, lambda document: _on_data(document, samples_of(recipe), None, keep)):
            _show_new_data(hub)

    when_drawn(hub, recipe, use)


def dataset_items(hub: MapHub, menu: QMenu) -> None:
    for name, kind in MAP_DATASETS.items():
        chosen = partial(use_dataset, hub, usual_recipe(name))
        add_item(menu, f"{kind.label}\t{kind.about}", chosen, icon=dataset_icon(name))


@theme.cached
def dataset_icon(name: str) -> QIcon:
    if name not in ("square", "colours"):
        return icons.dataset(name)
    inputs = samples_of(Recipe(name, 90 if name == "square" else 16)).inputs
    with icons.drawing(30, 30) as (pixmap, painter):
        if name == "square":
            painter.setPen(theme.pen(theme.MUTED, 1.8))
            painter.drawPoints([QPointF(*xy) for xy in (15 + 12 * inputs).tolist()])
        else:
            for (row, column), rgb in zip(np.ndindex(4, 4), inputs.tolist(), strict=True):
                painter.fillRect(QRectF(3 + 6 * column, 3 + 6 * row, 6, 6), QColor.fromRgbF(*rgb))
    return QIcon(pixmap)


def scaling_items(hub: MapHub, menu: QMenu) -> None:
    scaled = tr("Divided by the largest pixel") if hub.document.data.image else tr("Standardised")
    for text, on in ((tr("As they are"), False), (scaled, True)):
        change = partial(hub.apply, tr("Change the scaling"), map_edits.set_scaling, on)
        add_item(menu, text, change, on == (hub.document.network.scaling is not None))


def delete_all_samples(hub: MapHub) -> None:
    hub.apply(tr("Delete all samples"), data_edits.delete_samples, range(len(hub.document.data)))


def place(hub: MapHub, **how: object) -> None:
    if hub.apply(tr("Place the prototypes"), map_edits.placed, **how):
        hub.seek_wanted.emit(0)  # which pauses any run


def next_seed(hub: MapHub) -> None:
    place(hub, seed=(hub.document.initialisation.seed + 1) % MAX_SEED)
