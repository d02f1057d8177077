"""The buttons over and under each layer of the diagram."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QMenu, QToolButton, QWidget

from nnsim.core.network.dense import Dense
from nnsim.gui.appearance import icons, theme
from nnsim.gui.appearance.painting import first_that_fits, text_width, write
from nnsim.gui.appearance.zoom import px
from nnsim.gui.base.hub import Hub
from nnsim.gui.layered import network_menus
from nnsim.gui.widgets.controls import button, pop_up, sentences, tip
from nnsim.language import tr, tr_plural
from nnsim.text.notation import counted

from .layout import FOOTER, DiagramLayout

NARROWEST = 46  # a column in which − and + still fit side by side
SPOKEN = {
    "layer": tr("layer"),
    "remove_neuron": tr("remove neuron"),
    "size": tr("size"),
    "add_neuron": tr("add neuron"),
    "add_layer": tr("add layer"),
    "remove_layer": tr("remove layer"),
    "activation": tr("activation"),
    "shape": tr("shape"),
}


@theme.cached
def _style() -> str:
    return f"""
    QToolButton {{ border: 1px solid {theme.RULE.name()}; border-radius: 4px; padding: 0;
        background: {theme.PAPER.name()}; color: {theme.INK.name()}; }}
    QToolButton[bare=true] {{ border-color: transparent; }}
    QToolButton[quiet=true] {{ color: {theme.MUTED.name()}; }}
    QToolButton:disabled {{ color: {theme.FAINT.name()}; }}
    QToolButton:hover, QToolButton:focus {{ border-color: {theme.POSITIVE.name()};
        background: {theme.mix(theme.POSITIVE, 0.08).name()}; }}
    """


class LayerControls:
    """Layer 0 is the inputs. Buttons are made once and reused, since a click may reshape."""

    def __init__(self, hub: Hub, canvas: QWidget, number: int) -> None:
        self._hub, self._canvas, self._number = hub, canvas, number
        self._buttons: list[QToolButton] = []
        menus = network_menus
        whole_layer = partial(menus.layer_items, hub, canvas, number)
        if number:
            title = tr("This layer's size, activation, bias, shortcuts and feedback")
            fewer, more = tr("Remove the last neuron"), tr("Add one neuron")
            size = tr("Type the number of neurons")
        else:
            title = tr("The inputs, and features made from them")
            fewer, more = tr("Remove the last input"), tr("Add one input")
            size = tr("Type the number of inputs")
        self.title = self._menu("layer", title, whole_layer, bare=True)
        self.fewer = self._button("remove_neuron", "−", fewer, partial(menus.shrink, hub, number))
        ask_size = partial(menus.ask_size, hub, canvas, number)
        self.size = self._button("size", "", size, ask_size, bare=True)
        self.more = self._button("add_neuron", "+", more, partial(menus.grow, hub, number))
        about, insert = tr("Add a hidden layer here"), partial(menus.insert_layer, hub, number)
        self.insert = self._button("add_layer", "", about, insert, quiet=True)
        about, remove = tr("Remove this layer"), partial(menus.remove_layer, hub, number)
        self.remove = self._button("remove_layer", "×", about, remove, bare=True, quiet=True)
        activations = partial(menus.activation_items, hub, number)
        self.activation = self._menu("activation", tr("The function f in a = f(z)"), activations)
        self.activation.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        biases = partial(menus.bias_items, hub, number)
        self.shape = self._menu("shape", "", biases, bare=True, quiet=True)
        for small in (self.insert, self.shape):
            small.setFont(theme.font(theme.SMALL))
        for medium in (self.title, self.activation, self.size):
            medium.setFont(theme.font(12))

    def restyle(self) -> None:
        for each in self._buttons:
            each.setStyleSheet(_style())

    def _button(
        self, name: str, text: str, about: str, clicked: Callable[[], object], **look: bool
    ) -> QToolButton:
        result = button(text, about, clicked, self._canvas)
        result.setObjectName(f"{name}_{self._number}")
        result.setAccessibleName(tr("{what}, layer {k}", what=SPOKEN[name], k=self._number))
        for key, value in look.items():
            result.setProperty(key, value)
        result.setProperty("edits", True)  # and so is left out of pictures
        result.setFont(theme.font())
        result.setStyleSheet(_style())
        result.setCursor(Qt.CursorShape.PointingHandCursor)
        self._buttons.append(result)
        return result

    def _menu(
        self, name: str, about: str, build: Callable[[QMenu], None], **look: bool
    ) -> QToolButton:
        def drop() -> None:
            pop_up(self._canvas, result.geometry().bottomLeft(), build)

        result = self._button(name, "", about, drop, **look)
        return result

    def place(self, layout: DiagramLayout) -> None:
        k, document = self._number, self._hub.document
        network, shown = document.network, set()

        def put(widget: QToolButton, centre: float, top: float, width: float, height: int) -> None:
            widget.setGeometry(*map(px, (centre - width / 2, top, width, height)))
            shown.add(widget)

        if k <= network.layer_count:
            x, pitch, hidden = layout.xs[k], layout.pitch, 0 < k < network.layer_count
            name, size = document.notation.layer_name(k), network_menus.size_of(self._hub, k)
            roomy = pitch >= 92
            short = tr("Out") if k else tr("In")
            texts = f"{name} ▾", name, f"H{k}" if hidden else short
            free = pitch - (44 if hidden and roomy else 6)
            self.title.setText(first_that_fits(free, 12, *texts) or str(k))
            width = min(pitch, text_width(self.title.text(), 12) + 10)
            put(self.title, x, 1, width, 20)
            if hidden and roomy:
                put(self.remove, x + width / 2 + 8, 2, 16, 18)
            if pitch >= NARROWEST:
                number = 12 + 8 * len(str(size)) if pitch >= 66 else 2
                if pitch >= 66:
                    self.size.setText(str(size))
                    put(self.size, x, 23, number, 20)
                put(self.fewer, x - number / 2 - 10, 23, 20, 20)
                put(self.more, x + number / 2 + 10, 23, 20, 20)
                self.fewer.setEnabled(hidden or size > 1)
            if k:
                if pitch >= 100:
                    self.insert.setText(tr("+ layer") if pitch >= 140 else "+")
                    put(self.insert, x - pitch / 2, 24, 54 if pitch >= 140 else 16, 18)
                foot = layout.plan.height - FOOTER + 3
                put(self.activation, x, foot, self._label_activation(network.dense(k), pitch), 23)
                put(self.shape, x, foot + 24, self._label_shape(network.dense(k), pitch), 18)
        if "shape" in self._hub.session.restraint.locked:
            shown -= {self.fewer, self.more, self.insert, self.remove}
        for widget in self._buttons:
            widget.setVisible(widget in shown)

    def paint_captions(self, painter: QPainter, layout: DiagramLayout) -> None:
        """What the buttons say of the layer, as plain text, for an exported picture."""
        k, network = self._number, self._hub.document.network
        if k > network.layer_count:
            return
        x, foot = layout.xs[k], layout.plan.height - FOOTER
        write(painter, x, 14, self.title.text().removesuffix(" ▾"), size=12, bold=True)
        size = network_menus.size_of(self._hub, k)
        text = first_that_fits(
            layout.pitch, 12, counted(size, "neuron" if k else "input"), str(size)
        )
        write(painter, x, 32, text, size=12, colour=theme.MUTED)
        if k:
            text = first_that_fits(layout.pitch, 12, network.dense(k).f.label)
            write(painter, x, foot + 14, text, size=12)
            write(painter, x, foot + 32, self.shape.text(), size=theme.SMALL, colour=theme.MUTED)

    def _label_activation(self, layer: Dense, pitch: float) -> float:
        name = layer.f.label
        text = first_that_fits(pitch - 38, 12, f"{name} ▾", name)
        self.activation.setText(text)
        self.activation.setIconSize(QSize(px(22), px(16)))
        self.activation.setIcon(icons.activation(layer.activation))
        about = tr(
            "{name}: f(z) = {formula}. Click to change it.", name=name, formula=layer.f.formula
        )
        self.activation.setToolTip(tip(about))
        return min(pitch - 2, text_width(text, 12) + (40 if text else 28))

    def _label_shape(self, layer: Dense, pitch: float) -> float:
        m, n, count = layer.size, layer.fan_in, layer.parameters
        biases = m if layer.has_bias else 0
        cut = m * n + biases - count
        terms, words = f"{m}×{n}", tr("{m}×{n} weights", m=m, n=n)
        if biases:
            terms, words = (
                f"{terms} + {m}",
                f"{words} + " + tr_plural("{m} bias", "{m} biases", m, m=m),
            )
        if cut:
            terms, words = (tr("{sum} − {cut} cut", sum=x, cut=cut) for x in (terms, words))
        texts = (f"{words} = {count:,}", f"{terms} = {count:,}", f"{m}×{n}")
        text = first_that_fits(pitch - 8, theme.SMALL, *texts)
        self.shape.setText(text)
        about = tr(
            "The weights are {m}×{n}, a row for each neuron: {terms} = {parameters}.",
            m=m,
            n=n,
            terms=terms,
            parameters=counted(count, "parameter"),
        )
        self.shape.setToolTip(tip(sentences(about, tr("Click to fix the bias or switch it off."))))
        return min(pitch, text_width(text, theme.SMALL) + 12)
