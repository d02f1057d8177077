"""How a Hopfield network's cards are laid out. Recall comes first."""

from collections.abc import Collection

from nnsim.gui.layout.pages import (
    MODEL,
    SIDE,
    SIGNALS,
    SPACE,
    TIMELINE,
    WEIGHTS,
    WORKING,
    Books,
    Page,
    whole,
)
from nnsim.gui.layout.plans import Need, column, row, stack
from nnsim.language import tr
from nnsim.project.documents.hopfield import HopfieldDocument

_TOP, _NUMBERS = row(SIDE, MODEL), row(WEIGHTS, WORKING)
BOOKS = Books(
    roomy=[
        whole(column(row(SIDE, MODEL, SPACE), row(WEIGHTS, column(WORKING, TIMELINE), SIGNALS))),
        whole(column(_TOP, row(WEIGHTS, column(WORKING, TIMELINE), stack(SPACE, SIGNALS)))),
    ],
    tight=[
        whole(column(_TOP, row(WEIGHTS, column(WORKING, TIMELINE), stack(SPACE, SIGNALS)))),
        [
            Page(tr("Recall"), column(MODEL, _NUMBERS, TIMELINE)),
            Page(tr("Overlap"), column(SPACE, row(WORKING, SIGNALS), TIMELINE)),
            Page(tr("Memories"), column(_TOP, _NUMBERS, TIMELINE)),
        ],
    ],
    slides=[
        Page(tr("Recall"), column(MODEL, TIMELINE)),
        Page(tr("Working"), column(MODEL, WORKING)),
        Page(tr("Weights"), column(row(WEIGHTS, SIGNALS), TIMELINE)),
        Page(tr("Memories"), column(row(SIDE, SPACE), TIMELINE)),
    ],
    titles=(
        tr("Memories"),
        tr("Recall"),
        tr("Overlap"),
        tr("Weights"),
        tr("Working"),
        tr("Matrix"),
    ),
)


def needs(document: HopfieldDocument, in_front: Collection[str]) -> list[Need]:
    """By place. `in_front` has the keys of the views that the cards show."""
    few = document.network.size <= 6
    side = Need((216, 210), (216, 260), (0, 1))
    recall = Need((460, 210), (600, 230 if few else 290), (3, 2 if few else 3))
    overlap = Need((300, 180), (440, 280) if "capacity" in in_front else (400, 220), (2, 2))
    weights = Need((240, 180), (340, 260) if few else (420, 260), (2, 2))
    working = Need((335, 130), (440, 150), (2, 2))
    matrix = Need((280, 180), (380, 260), (2, 2))
    timeline = Need((250, 76), (260, 145), (2, 1))
    return [side, recall, overlap, weights, working, matrix, timeline]
