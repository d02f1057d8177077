"""Keys that are also shown as words, for translators."""

from nnsim.language import tr, tr_plural


def _noun(singular: str, plural: str) -> tuple[str, str]:
    """Shows the extractor a pair that `noun_for` will ask `tr_plural` for."""
    return singular, plural


# The plural of everything that is counted, by its singular.
NOUNS = dict(
    [
        _noun("cell", "cells"),
        _noun("column", "columns"),
        _noun("epoch", "epochs"),
        _noun("file", "files"),
        _noun("heading", "headings"),
        _noun("input", "inputs"),
        _noun("layer", "layers"),
        _noun("line", "lines"),
        _noun("memory", "memories"),
        _noun("mistake", "mistakes"),
        _noun("neuron", "neurons"),
        _noun("number", "numbers"),
        _noun("odd sample", "odd samples"),
        _noun("output", "outputs"),
        _noun("parameter", "parameters"),
        _noun("picture", "pictures"),
        _noun("point", "points"),
        _noun("round", "rounds"),
        _noun("row", "rows"),
        _noun("run", "runs"),
        _noun("sample", "samples"),
        _noun("sample column", "sample columns"),
        _noun("selected cell", "selected cells"),
        _noun("sequence", "sequences"),
        _noun("step", "steps"),
        _noun("student", "students"),
        _noun("target", "targets"),
        _noun("text", "texts"),
        _noun("time step", "time steps"),
        _noun("unit", "units"),
        _noun("value", "values"),
    ]
)

_WORDS = {
    "training": tr("training"),
    "validation": tr("validation"),
    "test": tr("test"),
    "accuracy": tr("accuracy"),
    "loss": tr("loss"),
    "across": tr("across"),
    "up": tr("up"),
    "move": tr("move"),
    "add": tr("add"),
    "probe": tr("probe"),
    "blank": tr("blank"),
    "letters": tr("letters"),
    "random": tr("random"),
    "inputs": tr("inputs"),
    "targets": tr("targets"),
    "fixed": tr("fixed"),
    "shuffled": tr("shuffled"),
    "mean": tr("mean"),
    "sum": tr("sum"),
    "zero": tr("zero"),
    "wrong": tr("wrong"),
    "before": tr("before"),
    "pocket": tr("pocket"),
    "bias": tr("bias"),
    "biases": tr("biases"),
    "inverse": tr("inverse"),
    "memory": tr_plural("memory", "memories", 1),
    "batching": tr("batching"),
    "capacity": tr("capacity"),
    "collapse": tr("collapse"),
    "curves": tr("curves"),
    "diagram": tr("diagram"),
    "error_surface": tr("error surface"),
    "hidden_space": tr("hidden space"),
    "matrix": tr("matrix"),
    "memories": tr("memories"),
    "overlaps": tr("overlaps"),
    "pictures": tr("pictures"),
    "results": tr("results"),
    "sequence": tr_plural("sequence", "sequences", 1),
    "unrolled": tr("unrolled"),
    "weight_map": tr("weight map"),
    "memory_grid": tr("memory grid"),
    "probe_grid": tr("probe grid"),
    "state_grid": tr("state grid"),
    "next_page": tr("next page"),
    "previous_page": tr("previous page"),
}


def word(key: str) -> str:
    return _WORDS.get(key, key.replace("_", " "))
