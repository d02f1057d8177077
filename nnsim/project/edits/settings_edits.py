"""Edits to the training settings, the scalings and the conventions."""

from dataclasses import replace
from typing import Any

from nnsim.core.coercion import require_known
from nnsim.core.data.samples import Data
from nnsim.core.data.split import Split
from nnsim.core.errors import refusal
from nnsim.core.learning.settings import Training
from nnsim.core.network.scaling import Scaling
from nnsim.language import tr
from nnsim.project.documents.base import BaseDocument, D
from nnsim.project.documents.layered import Document

LIGHT = 1 / 3  # of the largest pixel: a mean above this is no ink on a dark ground


def set_training(document: BaseDocument, **settings: Any) -> Document:
    """Change training settings, named as in the file."""
    document = Document.require(document, tr("Training"))
    require_known(settings, vars(document.training))
    training = changed_training(document.training, settings)
    if training == document.training:
        return document
    moved = training.held_out != document.training.held_out
    document = document.edited(training=training)
    return fitted_again(document) if moved and len(document.data) else document


def changed_training(old: Training, settings: dict[str, Any]) -> Training:
    if settings.get("schedule", old.schedule) != old.schedule:
        settings = {"decay": None, **settings}  # each schedule means something else by it
    if settings.get("folds", old.folds) != old.folds:
        settings = {"fold": 1, **settings}
    return replace(old, **settings)


def fitted_again(document: Document) -> Document:
    """Samples that are held out must have no say in the filling of gaps, or in the scaling."""
    data, network = document.data.filled_from(document.state.split.training_rows), document.network
    if data is not document.data:
        document = document.edited(data=data)
    if network.scaling is not None and network.scaling.is_standard:
        document = set_scaling(document, True)
    if network.output_scaling is not None and network.output_scaling.is_standard:
        document = set_output_scaling(document, True)
    return document


def set_output_scaling(document: Document, standard: bool) -> Document:
    """Standardise a quantity's targets by the training part, or take them raw. The weights stay."""
    network, data = document.network, document.data
    if not standard:
        raw = replace(network, output_scaling=None)
        return document if network.output_scaling is None else document.edited(network=raw)
    if not len(data):
        raise refusal("There are no samples to find a mean and a spread from.")
    if data.names.classes or set(data.target_values) <= set(network.output.f.levels):
        raise refusal("These targets are classes. Only a quantity is scaled.")
    if data.targets_are_inputs and data.image:  # of every part, or a sigmoid could not give some
        scaling = Scaling.dividing(network.inputs, float(abs(data.target_span).max()) or 1)
    else:
        scaling = Scaling.standard(data.targets, document.state.split.training_rows)
    return document.edited(network=replace(network, output_scaling=scaling))


def set_scaling(document: Document, standard: bool) -> Document:
    """Standardise the inputs by the training part, or take them raw. The weights stay."""
    if standard and not len(document.data):
        raise refusal("There are no samples to find a mean and a spread from.")
    scaling = fitted_scaling(document.data, document.state.split) if standard else None
    if scaling is document.network.scaling:
        return document
    return document.edited(network=replace(document.network, scaling=scaling))


def fitted_scaling(data: Data, split: Split) -> Scaling:
    """Pixels share one divisor, so that a blank stays 0 and a rare pixel is not blown up.

    Light pictures also lose their mean shade, which would swamp what tells them apart.
    """
    rows = split.training_rows
    if data.image is None:
        return Scaling.standard(data.inputs, rows)
    highest, lowest = data.inputs.max(axis=1)[rows].max(), data.inputs.min(axis=1)[rows].min()
    largest = max(float(highest), -float(lowest))
    scaling, mean = Scaling.dividing(data.inputs.shape[1], largest or 1), data.inputs.mean(axis=1)
    if (shade := float(mean[rows].mean())) <= LIGHT * largest:
        return scaling
    return replace(scaling, offsets=scaling.offsets + float(f"{shade:.3g}"))


def set_at_zero(document: Document, at_zero: str) -> Document:
    return document if at_zero == document.state.at_zero else document.edited(at_zero=at_zero)


def set_bias_form(document: Document, form: str) -> Document:
    return document if form == document.bias_form else replace(document, bias_form=form)


def set_notes(document: D, notes: str) -> D:
    return document if notes == document.notes else replace(document, notes=notes)
