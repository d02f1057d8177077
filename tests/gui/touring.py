"""Goes through every view of every kind of document."""

from nnsim.gui.layout.pages import TIMELINE
from nnsim.project.file.reader import read_work
from nnsim.project.starters import examples

from .student import settle

EXAMPLES = {title: path for files in examples().values() for title, path in files.items()}
# Between them, these give every view something to show.
VARIED = [
    "Perceptron learns AND",
    "Linear layers collapse",
    "A plane in three dimensions",
    "Delayed echo",
    "Generated digits",
    "A code of two numbers",
    "A filter by hand",
    "Four units by hand",
    "Two units by hand",
    "A map of digits",
]


def begin(me, title, steps=2):
    me.window.workspace.show_work(read_work(EXAMPLES[title]), None)
    for _ in range(steps):
        me.window.player.step()
    settle()


def each_view(me):
    """Brings each forward in turn, and gives it with the part of the bench that holds it."""
    bench = me.window.bench
    for card in bench.cards:
        for kind in card.kinds:
            if not kind.lacks(me.document):
                bench.bring_forward(kind.key)
                settle()
                yield card.view(kind), card
    bench.open_at(next(page for page in bench.book if TIMELINE in page.places))
    settle()
    yield bench.timeline, bench.timeline
