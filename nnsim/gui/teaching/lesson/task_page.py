"""Where the cards are shared out over pages, a task opens at the page that it needs."""

import re

from nnsim.gui.layout.bench import Bench
from nnsim.project.lessons.lesson import Task


def turn_to(bench: Bench, task: Task) -> None:
    """The first view that the task names counts most, and those left in front count least."""
    views = {k: card.front for k, card in enumerate(bench.cards) if card.wanted}
    places = {view.title: k for k, view in views.items()}
    titles = "|".join(map(re.escape, places))
    named = re.findall(rf"\b(?:{titles})\b", " ".join([task.text, *task.hints]))
    wanted = [places[title] for title in named if title]
    wanted += [k for k, view in views.items() if view.key in bench.hub.document.views]
    page = max([bench.page, *bench.book], key=lambda x: [k in x.places for k in wanted])
    if page != bench.page:
        bench.open_at(page)
    for place in reversed(wanted):
        if place in page.places:
            bench.reveal(bench.cards[place])  # it may be behind another
