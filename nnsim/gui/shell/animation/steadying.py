"""Axes and type that are fitted to each step must not jump from one frame to the next."""

from collections.abc import Iterator
from contextlib import contextmanager

from nnsim.gui.base.hub import AnyView, BaseView
from nnsim.gui.layout.bench import Bench
from nnsim.gui.widgets.plots.base import Plot
from nnsim.gui.widgets.working_text import WorkingText


def fits_each_step(view: AnyView) -> bool:
    return bool(view.fitted or view.findChildren(WorkingText))


@contextmanager
def steadied(bench: Bench) -> Iterator[None]:
    """Around a tour of the steps. Afterwards each plot shows what it did before."""
    opened, sheets = bench.hub.session.opened, bench.findChildren(WorkingText)
    ways_back = [plot.way_back() for plot in bench.findChildren(Plot)]
    fits = [
        (view, {name: getattr(view, name) for name in view.fitted})
        for view in bench.findChildren(BaseView)
    ]
    for sheet in sheets:
        sheet.hold_size(True)
    try:
        yield
    finally:
        for sheet in sheets:
            sheet.hold_size(False)
        if bench.hub.session.opened is opened:
            for view, fit in fits:
                vars(view).update(fit)
            for go_back in ways_back:
                go_back()
            bench.hub.changed.emit()
