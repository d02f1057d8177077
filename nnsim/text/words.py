"""Keys that are also shown as words, for translators."""

from nnsim.language import tr


def _noun(singular: str, plural: str) -> tuple[str, str]:
    """Lets the extractor find a pair that `counted` will pass to `tr_plural`."""
    return singular, plural


# The plural of everything that is counted, by its singular.
NOUNS = dict(
    [
        _noun("{count} cell", "{count} cells"),
        _noun("{count} column", "{count} columns"),
        _noun("{count} disagreement", "{count} disagreements"),
        _noun("{count} epoch", "{count} epochs"),
        _noun("{count} file", "{count} files"),
        _noun("{count} filter", "{count} filters"),
        _noun("{count} heading", "{count} headings"),
        _noun("{count} input", "{count} inputs"),
        _noun("{count} layer", "{count} layers"),
        _noun("{count} line", "{count} lines"),
        _noun("{count} link", "{count} links"),
        _noun("{count} map", "{count} maps"),
        _noun("{count} mark", "{count} marks"),
        _noun("{count} memory", "{count} memories"),
        _noun("{count} mistake", "{count} mistakes"),
        _noun("{count} neuron", "{count} neurons"),
        _noun("{count} number", "{count} numbers"),
        _noun("{count} odd sample", "{count} odd samples"),
        _noun("{count} output", "{count} outputs"),
        _noun("{count} parameter", "{count} parameters"),
        _noun("{count} picture", "{count} pictures"),
        _noun("{count} place", "{count} places"),
        _noun("{count} point", "{count} points"),
        _noun("{count} round", "{count} rounds"),
        _noun("{count} row", "{count} rows"),
        _noun("{count} run", "{count} runs"),
        _noun("{count} sample", "{count} samples"),
        _noun("{count} sample column", "{count} sample columns"),
        _noun("{count} seed", "{count} seeds"),
        _noun("{count} selected cell", "{count} selected cells"),
        _noun("{count} sequence", "{count} sequences"),
        _noun("{count} step", "{count} steps"),
        _noun("{count} student", "{count} students"),
        _noun("{count} target", "{count} targets"),
        _noun("{count} text", "{count} texts"),
        _noun("{count} time step", "{count} time steps"),
        _noun("{count} unit", "{count} units"),
        _noun("{count} value", "{count} values"),
        _noun("{count} window", "{count} windows"),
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
    "inverse": tr("inverse"),
    "memory": tr("memory"),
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
    "sequence": tr("sequence"),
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
