"""The diagram with its summary line and its buttons."""

from itertools import product

from nnsim.core.network.wiring import WeightIndex
from nnsim.gui.base.hub import DenseView, Hub
from nnsim.gui.layered.header import add_tool
from nnsim.gui.widgets.controls import Caption, sentences
from nnsim.language import tr
from nnsim.project.viewmodels.neuron_maps import may_be_mapped
from nnsim.text.notation import counted, number, parameter_sum, shape

from .canvas import ZOOM_STEP
from .keyboard import KeyedCanvas

MOST_SPOKEN = 12  # weights of a layer


class DiagramView(DenseView):
    title, key = tr("Network"), "network"

    def __init__(self, hub: Hub) -> None:
        super().__init__(hub)
        self.canvas, self.summary = KeyedCanvas(hub), Caption(12)
        self.body.addWidget(self.canvas)
        self.tools.addWidget(self.summary, 1)
        about = tr(
            "Show each neuron as a picture of its output over the input space, or as its number. "
            "Point at one to see it large."
        )
        switch = self.canvas.switch_pictures
        self.pictures = add_tool(
            self, "neuron_pictures", tr("Pictures"), about, switch, checkable=True
        )
        self.canvas.switched.connect(self.refresh)
        for text, about, act in (
            (
                "−",
                tr("Zoom out. The mouse wheel zooms too, and the background pans."),
                self.zoom_out,
            ),
            ("+", tr("Zoom in. Links show their numbers once there is room."), self.zoom_in),
            (tr("Fit"), tr("Show the whole network"), self.canvas.fit),
        ):
            add_tool(self, "", text, about, act)
        self._fitted: object = None
        self._shown: object = None

    def zoom_in(self) -> None:
        self.canvas.zoom(ZOOM_STEP)

    def zoom_out(self) -> None:
        self.canvas.zoom(1 / ZOOM_STEP)

    def describe(self) -> str:
        network, notation = self.hub.document.network, self.hub.document.notation

        def spoken(at: WeightIndex) -> str:
            layer, name = network.layer(at.layer), notation.weight(at)
            value = number(notation.sign(at) * layer.matrix[at[1:]])
            return f"{name} = {value}" if layer.links[at[1:]] else tr("{name} is cut", name=name)

        total = counted(network.parameters, "parameter")
        parts = [tr("A {shape} network with {parameters}", shape=shape(network), parameters=total)]
        if weight := self.session.selection.weight:
            parts.append(tr("Selected: {what}", what=spoken(weight)))
        elif neuron := self.session.selection.neuron:
            parts.append(tr("Selected: {what}", what=notation.activation(neuron)))
        for k, layer in enumerate(network.dense_layers, start=1):
            neurons = counted(layer.size, "neuron")
            parts.append(f"{notation.layer_name(k)}: {neurons}, {layer.f.label}")
            if layer.size * (columns := layer.fan_in + layer.has_bias) <= MOST_SPOKEN:
                cells = product(range(layer.size), range(columns))
                parts.append(", ".join(spoken(WeightIndex(k, *cell)) for cell in cells))
            else:
                low, high = number(layer.weights.min()), number(layer.weights.max())
                parts.append(tr("Its weights run from {low} to {high}", low=low, high=high))
        return sentences(*parts)

    def refresh(self) -> None:
        network, session = self.hub.document.network, self.session
        if self._fitted is not session.opened:
            self._fitted = session.opened
            self.canvas.wants_pictures = None
            self.canvas.entry.dismiss()
            self.canvas.fit()
        self.canvas.refresh()
        pictures = self.canvas.places.plan.pictures
        shown = network.wiring, [x.parameters for x in network.layers], session.restraint, pictures
        if shown != self._shown:
            self._shown = shown
            lead = " · ".join([shape(network), tr("depth {depth}", depth=network.depth)])
            total = counted(network.parameters, "parameter")
            self.summary.present(f"{lead} · {parameter_sum(network)}", shorter=f"{lead} · {total}")
            self.pictures.setVisible(may_be_mapped(session))
            self.pictures.setChecked(pictures)
