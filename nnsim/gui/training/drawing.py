"""Draws many pictures in the background, ahead of the edit that uses them."""

from collections.abc import Callable
from functools import partial

from nnsim.core.data.built_in import DATASETS, pictures
from nnsim.core.data.samples import Recipe
from nnsim.gui.base.hub import AnyTrainedHub
from nnsim.gui.base.job import LongJob
from nnsim.language import tr

QUICK = 2000  # pictures


class Drawing(LongJob):
    def __init__(self, hub: AnyTrainedHub) -> None:
        super().__init__(hub)
        self.failed.connect(hub.refused)


def when_drawn(hub: AnyTrainedHub, recipe: Recipe, use: Callable[[], object]) -> None:
    """`use` is dropped if other data is chosen meanwhile, or other work is opened."""
    job, opened, data = hub.findChild(Drawing), hub.session.opened, hub.document.data
    assert job is not None

    def drawn(_pixels: object) -> None:
        if hub.session.opened is opened and hub.document.data is data:
            use()

    kind = DATASETS.get(recipe.name)  # a map has others too
    if kind and kind.pictures and kind.pictures.image == data.image and recipe.count > QUICK:
        title = tr("Drawing {count:,} pictures", count=recipe.count)
        job.begin(title, partial(pictures, recipe), drawn)
    else:
        job.cancel()
        use()
