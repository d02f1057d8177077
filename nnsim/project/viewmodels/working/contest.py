"""A step of the multiclass perceptron: which output won, and which should have."""

from nnsim.core.network.wiring import NeuronIndex
from nnsim.explanation.sample import Sample
from nnsim.explanation.typography import SCREEN
from nnsim.language import tr
from nnsim.text.notation import Notation

from .lines import WorkingLine


def contenders(sample: Sample) -> list[NeuronIndex]:
    """The winner and the right output; of a few outputs, all."""
    contest, size = sample.contest, sample.network.output.size
    shown = range(size) if size <= 4 else sorted({contest.winner, contest.right})
    return [NeuronIndex(1, j) for j in shown]


def contest_lines(notation: Notation, sample: Sample) -> list[WorkingLine]:
    winner, right, tied = sample.contest
    won, wanted = (notation.of_output("ŷ", j) for j in (winner, right))
    text = tr("{won} is the first of the largest") if tied else tr("{won} is the largest")
    text = text.format(won=won)
    if winner == right:
        return [WorkingLine(text, remark=tr("right"))]
    signals = (
        f"{notation.of_output('e', j)} = {SCREEN(sample.delta(NeuronIndex(1, j)))}"
        for j in (right, winner)
    )
    moves = tr("{} for the right row, which gains ηx, and {} for the winner's").format(*signals)
    return [
        WorkingLine(
            tr("{text}, and {wanted} should be", text=text, wanted=wanted), remark=tr("wrong")
        ),
        WorkingLine(moves),
    ]
