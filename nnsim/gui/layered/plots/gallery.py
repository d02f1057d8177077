"""Many small pictures: neurons' weights or filters, the samples, or those read wrongly."""

from functools import partial
from math import ceil

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QPainter

from nnsim.core.arrays import Indices
from nnsim.core.data.split import PARTS
from nnsim.core.network.layers.convolution import Convolution
from nnsim.core.network.wiring import NeuronIndex
from nnsim.core.training.state import State
from nnsim.gui.appearance import theme
from nnsim.gui.appearance.painting import elided, write
from nnsim.gui.base.hub import Hub, View
from nnsim.gui.base.keys import Key, Keys
from nnsim.gui.base.selection_keys import following
from nnsim.gui.widgets.controls import Caption, Choice, sentences
from nnsim.gui.widgets.header import add_tool
from nnsim.gui.widgets.painted import PaintedWidget
from nnsim.gui.widgets.plots.images import NO_IMAGES, picture, side_by_side, weights_picture
from nnsim.gui.widgets.plots.mosaic import Mosaic
from nnsim.language import tr
from nnsim.project.documents.layered import Document
from nnsim.project.viewmodels.working.forward import class_of
from nnsim.text.numbers import number
from nnsim.text.phrases import counted
from nnsim.text.words import word

SUBJECTS = {"weights": tr("Weights"), "wrong": tr("Read wrongly"), "samples": tr("Samples")}
AUTOENCODER_SUBJECTS = {"pairs": tr("Reconstructions"), "weights": tr("Weights")}
LABEL, GAP = 15, 4  # pixels


class GalleryView(View):
    title, key = tr("Pictures"), "pictures"
    keymap = Keys(
        tr("Pictures"),
        Key("Arrows", tr("Select a picture"), lambda view, *way: view._move(*way)),
        Key("PgDown", tr("Show the next pictures"), lambda view: view._turn(1)),
        Key("PgUp", tr("Show the pictures before"), lambda view: view._turn(-1)),
    )

    def __init__(self, hub: Hub) -> None:
        super().__init__(hub)
        self.sheet, self.caption = PaintedWidget("pictures", self._paint), Caption(12)
        self.sheet.pointed.connect(self._select)
        self.subjects = Choice(tr("What the pictures show"), self._pick)
        self.subjects.setObjectName("picture_subject")
        self.subjects.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToContents)
        self.tools.addStretch()
        self.tools.addWidget(self.subjects)
        for name, text, by in (("previous_page", "◀", -1), ("next_page", "▶", 1)):
            add_tool(self, name, text, word(name).capitalize(), partial(self._turn, by))
        self.body.addWidget(self.sheet, 1)
        self.body.addWidget(self.caption)
        self.body.setContentsMargins(10, 2, 4, 3)
        self.subject, self._page = "weights", 0
        self.items: Indices = np.arange(0)
        self._of_an_autoencoder = False
        self._layer = 1  # whose weights are shown

    @classmethod
    def lacks(cls, document: Document) -> str:
        return "" if document.data.image else NO_IMAGES

    def _pick(self, subject: str) -> None:
        self.subject, _, layer = subject.partition(" ")  # "weights 3" is layer 3's filters
        self._page, self._layer = 0, int(layer or self._layer)
        self.refresh()

    def _turn(self, by: int) -> None:
        self._page += by
        self.refresh()

    @property
    def _filters(self) -> Convolution | None:
        """The layer whose filters are on show."""
        layer = self.hub.document.network.layer(self._layer)
        return layer if self.subject == "weights" and isinstance(layer, Convolution) else None

    @property
    def _channels_apart(self) -> Mosaic | None:
        """How a filter is laid out, unless its channels are the colours of the picture."""
        before = self.hub.document.network.layers[: self._layer - 1]
        if (layer := self._filters) is None:
            return None
        in_colour = layer.filter_shape.channels == 3 and not any(x.matrix.size for x in before)
        return None if in_colour else Mosaic.within(layer.filter_shape, 1, 1)

    @property
    def _are_named(self) -> bool:
        """Filters, or the neurons of a first layer that is the last: each belongs to a class."""
        return self.hub.document.network.layer_count == 1 or self._filters is not None

    def _neuron_name(self, j: int) -> str:
        if self._filters:
            return tr("Filter {k}", k=j + 1)
        notation, at = self.hub.document.notation, NeuronIndex(1, j)
        return notation.given_name(at) or notation.activation(at)

    def tiles(self) -> dict[int, QRectF]:
        """This page's neurons or samples."""
        rows, columns = self.hub.document.data.image or (1, 1)
        if mosaic := self._channels_apart:
            rows, columns = mosaic.rows, mosaic.columns
        elif self._filters:
            rows, columns = self._filters.window.size
        width, height = self.sheet.area.width(), self.sheet.area.height()
        label, smallest = (LABEL, 42) if self.subject != "weights" or self._are_named else (0, 28)
        if self.subject == "pairs":
            columns, label, smallest = 2 * columns, 0, 96
        # As large as lets all of them fit, within reason.
        for side in range(180, smallest - 1, -1):
            w, h = (side * n / max(rows, columns) for n in (columns, rows))
            gap = max(GAP, side // 10) if self._filters else GAP  # or their cells run together
            across, down = max(1, int(width // (w + gap))), max(1, int(height // (h + GAP + label)))
            if across * down >= len(self.items):
                break
        page = self._page % max(1, ceil(len(self.items) / (across * down)))
        return {
            item: QRectF(1 + k % across * (w + gap), 1 + k // across * (h + GAP + label), w, h)
            for k, item in enumerate(self.items[page * across * down :][: across * down].tolist())
        }

    def _select(self, pixel: QPointF, _: bool) -> None:
        for item, tile in self.tiles().items():
            if tile.contains(pixel):
                self._choose(item)

    def _choose(self, item: int) -> None:
        if self.subject == "weights":
            self.session.select_row(self._layer, item)
        else:
            self.session.select_sample(item)

    def _chosen(self) -> int | None:
        neuron, sample = self.session.selection.neuron, self.session.selection.sample
        if self.subject != "weights":
            return sample
        wiring = self.hub.document.network.wiring
        return wiring.row(neuron) if neuron and neuron.layer == self._layer else None

    def _move(self, across: int, down: int) -> None:
        if tiles := self.tiles():
            row = len({tile.left() for tile in tiles.values()})
            by = across + down * row if self._chosen() in tiles else 1
            self._choose(following(list(tiles), self._chosen(), by))

    def describe(self) -> str:
        tiles, chosen = list(self.tiles()), self._chosen()
        on_show = tr("{pictures} on show", pictures=counted(len(tiles), "picture"))
        parts = [self.caption.text(), on_show]
        if chosen in tiles and self.subject == "weights":
            row = self.hub.document.network.layer(self._layer).weights[chosen]
            text = tr("Neuron {chosen}'s weights run from {min} to {max}")
            name = self.hub.document.notation.index(NeuronIndex(1, chosen))
            if self._filters:
                text, name = (
                    tr("Filter {chosen}'s weights run from {min} to {max}"),
                    str(chosen + 1),
                )
            parts.append(text.format(chosen=name, min=number(row.min()), max=number(row.max())))
        elif chosen in tiles and self.subject == "pairs":
            parts.append(tr("Sample {chosen:,} is selected", chosen=chosen + 1))
        elif chosen in tiles:
            text = tr("Sample {chosen:,} is selected: {answer}")
            parts.append(text.format(chosen=chosen + 1, answer=self._samples([chosen])[0][1]))
        return sentences(*parts)

    def refresh(self) -> None:
        state = self.hub.document.state
        subjects = dict(AUTOENCODER_SUBJECTS if state.data.targets_are_inputs else SUBJECTS)
        if state.data.targets_are_inputs != self._of_an_autoencoder:
            self._of_an_autoencoder = state.data.targets_are_inputs
            self.subject = next(iter(subjects))
        self._offer(subjects)
        how_to = shorter = ""
        if self.subject == "samples":
            self.items = np.arange(len(state.data))
            how_to = tr("Click one to send it through the network.")
            text = tr("{count:,} samples.")
            if state.data.recipe:
                text = tr("{count:,} generated samples.")
            text = text.format(count=len(self.items))
        elif self.subject == "pairs":
            self.items = np.arange(len(state.data))
            text = tr("Each picture, with its reconstruction on its right.")
        elif layer := self._filters:
            self.items = np.arange(layer.channels)
            text = tr("What each filter looks for: blue excites it, and orange inhibits it.")
            if self._channels_apart is None:
                text = tr("What each filter looks for, in colour. A middle grey is a weight of 0.")
            elif layer.filter_shape.channels > 1:
                text = tr(
                    "Each filter has a grid for each map it reads. Blue excites; orange inhibits."
                )
        elif self.subject == "weights":
            self.items = np.arange(state.network.sizes[1])
            text = tr(
                "Each of layer 1's {count:,} neurons: its blue weights are positive, and its "
                "orange ones negative.",
                count=len(self.items),
            )
            shorter = tr("Blue weights are positive, and orange ones negative.")
            if state.data.shape and state.data.shape.channels == 3:
                text = tr("What each neuron looks for, in colour. A middle grey is a weight of 0.")
                shorter = ""
        else:
            self.items, text = _read_wrongly(state)
        self.caption.present(text, shorter=shorter, how_to=how_to)
        self.sheet.update()

    def _offer(self, subjects: dict[str, str]) -> None:
        """Each convolution layer's filters take the place of the weights."""
        network = self.hub.document.network
        layers = [k for k, x in enumerate(network.sliding, start=1) if isinstance(x, Convolution)]
        self._layer = self._layer if self._layer in layers else min(layers, default=1)
        if network.why_not_dense:  # then a row of weights is no picture of the input
            del subjects["weights"]
        text = tr("Filters of layer {k}") if len(layers) > 1 else tr("Filters")
        subjects = {f"weights {k}": text.format(k=k) for k in layers} | subjects
        key = f"weights {self._layer}" if layers and self.subject == "weights" else self.subject
        if key not in subjects:
            self.subject = key = list(subjects)[-1]
        self.subjects.present(subjects, key)

    def _paint(self, painter: QPainter, rect: QRectF) -> None:
        tiles, chosen, mosaic = self.tiles(), self._chosen(), self._channels_apart
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        pictures_of = self._weights if self.subject == "weights" else self._samples
        for (item, tile), (image, text) in zip(
            tiles.items(), pictures_of(list(tiles)), strict=True
        ):
            painter.drawImage(tile, image)
            if mosaic:
                mosaic.paint_frames(painter, tile)
            picked = item == chosen
            painter.setPen(theme.pen(theme.SELECTED, 3) if picked else theme.pen(theme.RULE, 0))
            painter.drawRect(tile)
            text = elided(text, tile.width() + GAP, theme.SMALL)
            write(painter, tile.center().x(), tile.bottom() + 9, text, size=theme.SMALL)

    def _weights(self, neurons: list[int]) -> list[tuple[QImage, str]]:
        network, shape = self.hub.document.network, self.hub.document.data.shape
        assert shape is not None
        shape = self._filters.filter_shape if self._filters else shape
        rows = network.layer(self._layer).effective[neurons, : shape.size]
        rows = rows / np.maximum(np.abs(rows).max(axis=1, keepdims=True), 1e-300)
        names = [self._neuron_name(j) if self._are_named else "" for j in neurons]
        mosaic = self._channels_apart
        images = [mosaic.picture(row) if mosaic else weights_picture(shape, row) for row in rows]
        return list(zip(images, names, strict=True))

    def _samples(self, samples: list[int]) -> list[tuple[QImage, str]]:
        state, notation = self.hub.document.state, self.hub.document.notation
        x, y = state.data.inputs[samples], state.data.targets[samples]
        outputs, pictures = state.network.predict(x.T, state.at_zero).T, []
        for pixels, target, output in zip(x, y, outputs, strict=True):
            true, given = (class_of(state, notation, each) for each in (target, output))
            text = true if true == given else f"{true}→{given or '?'}"
            if self.subject == "pairs":
                pictures.append((side_by_side(state.data, pixels, output), text))
            else:
                pictures.append((picture(state.data, pixels), text))
        return pictures


def _read_wrongly(state: State) -> tuple[Indices, str]:
    """Those samples, with the held-out ones first, and their caption."""
    if (right := state.evaluation.right) is None:
        return np.arange(0), tr("The targets are not classes, so none is right or wrong.")
    wrong = np.flatnonzero(~right)
    parts = state.split.part[wrong]
    wrong = wrong[np.argsort(-parts, kind="stable")]
    if state.rough:
        return wrong, tr("True class → the network's answer. Some, while it runs.")
    counts = tr(", then ").join(
        tr("{count:,} in {part}", count=(parts == PARTS.index(x)).sum(), part=word(x))
        for x in list(state.scores)[::-1]
    )
    return wrong, tr("True class → the network's answer. Wrong: {counts}.", counts=counts)
