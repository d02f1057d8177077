"""Above a filter's grid: which filter and channel it is, and the presets."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QHBoxLayout, QMenu, QWidget

from nnsim.gui.appearance import theme
from nnsim.gui.base.hub import Hub
from nnsim.gui.widgets.controls import Choice, add_item, button, named, pop_up
from nnsim.language import tr
from nnsim.project.edits.filter_presets import PRESETS, use_preset
from nnsim.project.viewmodels.dials import why_weights_are_fixed
from nnsim.project.viewmodels.pictures.filter_grid import FilterGrid


class FilterBar(QWidget):
    def __init__(self, hub: Hub, pick: Callable[[int, int], None]) -> None:
        """`pick` is given a filter and a channel."""
        super().__init__()
        self._hub, self._pick = hub, pick
        about = tr("The filter whose weights are shown. Each makes one feature map")
        self.filters = named(Choice(about, self._pick_filter), "weights_filter", tr("Filter"))
        about = tr("A filter has a grid of weights for each channel that it reads")
        self.channels = named(Choice(about, self._pick_channel), "weights_channel", tr("Channel"))
        about = tr("Fill the grid with a known filter. Its bias and any other channels become 0")
        self.presets = named(button(tr("Preset…"), about, self._offer_presets), "filter_presets")
        line = QHBoxLayout(self)
        line.setContentsMargins(10, 1, 22, 1)
        line.setSpacing(4)
        for choice in (self.filters, self.channels):
            choice.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToContents)
            line.addWidget(choice)
        line.addStretch()
        line.addWidget(self.presets)
        for control in (self.filters, self.channels, self.presets):
            control.setFont(theme.font(theme.SMALL))

    def present(self, layer: int, grid: FilterGrid) -> None:
        self._layer, self._grid = layer, grid
        count, channels = len(self._hub.document.network.layer(layer).matrix), grid.shape.channels
        names = (tr("Filter {k}", k=k + 1) for k in range(count))
        self.filters.present(dict(enumerate(names)), grid.filter)
        read = (tr("Channel {k}", k=k + 1) for k in range(channels))
        if layer == 1:
            notation = self._hub.document.notation
            read = (notation.channel(0, k).capitalize() for k in range(channels))
        self.channels.present(dict(enumerate(read)), grid.channel)
        self.channels.setVisible(channels > 1)
        self.presets.setEnabled(not why_weights_are_fixed(self._hub.session.restraint))

    def _pick_filter(self, which: int) -> None:
        self._pick(which, self._grid.channel)

    def _pick_channel(self, channel: int) -> None:
        self._pick(self._grid.filter, channel)

    def _offer_presets(self) -> None:
        items = partial(preset_items, self._hub, self._layer, self._grid)
        pop_up(self.presets, self.presets.rect().bottomLeft(), items)


def preset_items(hub: Hub, layer: int, grid: FilterGrid, menu: QMenu) -> None:
    for name, preset in PRESETS.items():
        where = layer, grid.filter, grid.channel
        use = partial(hub.apply, tr("Use a preset filter"), use_preset, *where, name)
        add_item(menu, f"{preset.label}\t{preset.about}", use)
