import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialog, QTabWidget

from nnsim.gui.teaching.controls import no_default
from nnsim.gui.teaching.marking.desk import Desk
from nnsim.gui.teaching.marking.pages.by_task import ByTaskPage
from nnsim.gui.teaching.marking.pages.compare import ComparePage
from nnsim.gui.teaching.marking.pages.disagreements import DisagreementsPage
from nnsim.gui.teaching.marking.pages.statistics import StatisticsPage
from nnsim.gui.widgets.controls import column
from tests.gui.student import settle


@pytest.fixture
def pages(me):
    """Opens a marking at one of the pages, and gives its desk."""

    def open_at(title, book):
        dialog, tabs = QDialog(me.window), QTabWidget()
        desk = Desk(book, dialog)
        for kind in (StatisticsPage, ByTaskPage, ComparePage, DisagreementsPage):
            tabs.addTab(page := kind(desk), page.windowTitle())
        desk.page_asked.connect(lambda name: tabs.setCurrentWidget(me.find(name)))
        column(dialog, tabs)
        no_default(dialog)
        dialog.resize(1340, 590)
        dialog.open()
        dialog.activateWindow()
        assert QTest.qWaitForWindowActive(dialog)
        titles = [tabs.tabText(k) for k in range(tabs.count())]
        me.tab(next(x for x in titles if x.startswith(title)))
        settle()
        return desk

    return open_at
