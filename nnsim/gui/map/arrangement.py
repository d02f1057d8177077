"""How a map's cards are laid out: round the plot, or round the grid if the plot cannot show all."""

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
from nnsim.gui.layout.plans import Need, Plan, column, row, stack
from nnsim.language import tr
from nnsim.project.documents.map import MapDocument

TITLES = (tr("Data"), tr("Grid"), tr("Input space"), tr("Weights"), tr("Working"), tr("U-matrix"))


def books(document: MapDocument) -> Books:
    is_flat = document.network.inputs <= 2
    main, lesser = (SPACE, (MODEL, SIGNALS)) if is_flat else (MODEL, (SIGNALS, SPACE))
    middle = column(main, TIMELINE)

    def all_with(others: Plan) -> Plan:
        return row(column(SIDE, WEIGHTS), middle, column(others, WORKING))

    stacked = all_with(stack(*lesser))
    data = Page(tr("Data"), row(column(SIDE, WEIGHTS), middle))
    return Books(
        roomy=[whole(stacked)] if is_flat else [whole(all_with(row(*lesser))), whole(stacked)],
        tight=[
            whole(stacked),
            [Page(tr("Overview"), row(middle, column(stack(*lesser), WORKING))), data],
        ],
        slides=[
            Page(tr("Overview"), column(row(main, stack(*lesser)), TIMELINE)),
            Page(tr("Working"), row(main, WORKING)),
            Page(tr("Weights"), column(row(main, WEIGHTS), TIMELINE)),
            Page(tr("Data"), column(row(SIDE, main), TIMELINE)),
        ],
        titles=TITLES,
    )


def needs(document: MapDocument) -> list[Need]:
    """By place."""
    main, lesser = Need((330, 210), (540, 460), (4, 6)), Need((230, 180), (330, 270), (1, 2))
    grid, space = (lesser, main) if document.network.inputs <= 2 else (main, lesser)
    if document.data.image:
        space = lesser = lesser._replace(fair=(250, 270))
    elif document.network.inputs > 2:
        space = Need((295, 210), (400, 300), (1, 2))
    side = Need((216, 210), (236, 330), (0, 0.3))
    weights = Need((216, 150), (236, 200), (0.4 if document.network.inputs <= 2 else 3, 1))
    working = Need((335, 180), (540, 310), (3, 2))
    timeline = Need((250, 76), (260, 130), (2, 1))
    return [side, grid, space, weights, working, lesser, timeline]
