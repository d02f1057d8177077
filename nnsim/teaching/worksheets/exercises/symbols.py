"""A document's parts and numbers, as one worksheet writes them."""

from dataclasses import replace

from nnsim.core.network.wiring import NeuronIndex, WeightIndex
from nnsim.explanation.exact import Number
from nnsim.explanation.formulas import shown, with_letter
from nnsim.explanation.typography import Paper
from nnsim.project.documents.layered import Document
from nnsim.teaching.worksheets.blocks import AnswerCell, Text
from nnsim.teaching.worksheets.options import Preset
from nnsim.teaching.worksheets.writing import maths
from nnsim.text.notation import Notation, sub

Weights = dict[WeightIndex, Number]  # of the links that are there


class Symbols:
    def __init__(self, document: Document, preset: Preset, fractions: bool) -> None:
        self.state, self.network, self.preset = document.state, document.network, preset
        self.write = Paper(fractions)
        # b and w₀ are one number, but θ is its negative, which a preset alone must not bring in.
        form = document.bias_form
        if preset.bias_form is not None and "threshold" not in (form, preset.bias_form):
            form = preset.bias_form
        self.notation = Notation.of(self.network, form, document.data.names)
        self.raw = preset  # its y and ŷ are in the targets' own unit
        if self.notation.scaled_output:
            output = "s" if preset.output == "a" else "a"
            self.preset = replace(preset, target=f"{preset.target}′", output=output)
        self.shortcut = "c" if preset.net == "v" else "v"

    def weight(self, at: WeightIndex) -> str:
        return self.notation.weight(at).replace("v", self.shortcut)

    def raw_input(self, i: int) -> str:
        return self.preset.input + sub(i + 1)

    def target(self, j: int) -> str:
        return self.notation.of_output(self.preset.target, j)

    def raw_target(self, j: int) -> str:
        return self.notation.of_output(self.raw.target, j)

    def prediction(self, j: int) -> str:
        return self.notation.of_output(self.raw.output, j)

    def net_symbol(self, layer: int) -> str:
        return (layer < self.network.layer_count and self.preset.hidden_net) or self.preset.net

    def net(self, at: NeuronIndex) -> str:
        return self.notation.of_neuron(self.net_symbol(at.layer), at)

    def output(self, at: NeuronIndex) -> str:
        if at.layer == 0:
            return with_letter(self.notation.activation(at), "x", self.preset.input)
        if at.layer < self.network.layer_count:
            return self.notation.of_neuron(self.preset.hidden, at)
        if self.notation.scaled_output:
            return self.notation.of_neuron(self.preset.output, at)
        return self.notation.of_output(self.preset.output, at.neuron)

    def sent(self, at: NeuronIndex) -> str:
        """A hidden neuron's output after dropout."""
        return self.notation.of_neuron(f"{self.preset.hidden}\u0303", at)

    def delta(self, at: NeuronIndex) -> str:
        return self.notation.of_neuron(self.state.rule.signal, at)

    def shown(self, at: WeightIndex, value: Number) -> Number:
        return shown(self.notation, at, value)

    def given(self, value: Number) -> Text:
        return maths(self.write(value))

    def asked(self, value: Number) -> AnswerCell:
        return AnswerCell(self.given(value))
