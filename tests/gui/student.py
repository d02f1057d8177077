"""Uses the real window as a person does: with mouse and key events."""

from PySide6.QtCore import QEvent, QLineF, QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QContextMenuEvent, QDragEnterEvent, QDropEvent, QKeyEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QLineEdit, QTabBar, QWidget

from nnsim.core.network.wiring import NeuronIndex, WeightIndex
from nnsim.gui import open_window
from nnsim.gui.appearance.zoom import actual
from nnsim.gui.base.job import Job
from nnsim.project.file.writer import write_work
from nnsim.project.lessons.work import Work
from nnsim.project.starters import examples

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


def settle():
    for _ in range(3):
        QApplication.processEvents()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


class Student:
    def __init__(self, qtbot, folder, path=None):
        self.qtbot, self.folder = qtbot, folder
        self.window = open_window(path)
        self.come_back()

    session = property(lambda self: self.window.session)
    canvas = property(lambda self: self.find("diagram"))
    space = property(lambda self: self.find("input_space"))
    table = property(lambda self: self.find("weights"))

    def come_back(self):
        """Give the window the keyboard, as a window manager does once a dialog has closed."""
        settle()
        self.window.activateWindow()
        assert QTest.qWaitForWindowActive(self.window)
        settle()

    def find(self, name):
        widget = self.window.findChild(QWidget, name)
        assert widget is not None, name
        return widget

    def start_from(self, work):
        """Or from a document alone. A teacher's lab is begun as a student."""
        write_work(work if isinstance(work, Work) else Work(work), self.folder / "start.nnsim")
        self.window.files.open(self.folder / "start.nnsim")
        self.wait_for_files()
        if (begin := self.window.findChild(QWidget, "do_lab")) and begin.isVisible():
            self.click(begin)

    def wait_for_files(self):
        """A large one is opened or saved in the background."""
        while any(job.busy for job in self.window.files.jobs):
            QTest.qWait(10)
        settle()

    def rest(self, also=lambda: True):
        """Until nothing has gone on in the background for a few turns of the event loop."""
        jobs, idle = self.window.findChildren(Job), [0]

        def is_over():
            idle[0] = idle[0] + 1 if also() and not any(job.busy for job in jobs) else 0
            return idle[0] > 2

        self.qtbot.waitUntil(is_over, timeout=60_000)

    def open_example(self, title):
        topic = next(topic for topic, files in examples().items() if title in files)
        self.pick("File", "Examples", topic, title)
        self.wait_for_files()

    def view(self, title):
        """The view under a tab, brought forward from the View menu."""
        self.pick("View", "All views", title)
        card = next(card for card in self.window.bench.cards if card.front.title == title)
        return card.view(card.front)

    def set(self, **settings):
        """In the side panel, scrolling to each."""
        self.tab("Settings")
        for name, text in settings.items():
            control = self.find(name)
            control.parent().parent().parent().ensureWidgetVisible(control)
            (self.enter if isinstance(control, QLineEdit) else self.choose)(name, text)

    # What is on screen

    @property
    def tabs(self):
        bars = self.window.bench.findChildren(QTabBar)
        return {bar.tabText(index) for bar in bars for index in range(bar.count())}

    @property
    def document(self):
        return self.session.document

    @property
    def weights(self):
        return self.cells(self.table)

    @staticmethod
    def cells(table):
        model = table.model()
        rows, columns = range(model.rowCount()), range(model.columnCount())
        return [[model.index(row, column).data() for column in columns] for row in rows]

    @property
    def working(self):
        return self.find("working").toPlainText()

    @property
    def status(self):
        return self.find("status").text()

    @property
    def equation(self):
        return self.window.bench.input_space.legend.words[0]

    @property
    def dialog(self):
        settle()
        return QApplication.activeModalWidget()

    def colour_at(self, u, v):
        return self.space.viewport().grab().toImage().pixelColor(self.at(u, v)[1])

    # Places, each a widget and a point in it

    def at(self, u, v):
        return self.space.viewport(), actual(self.space.frame().pixel((u, v)))

    def cell(self, row, column, table=None):
        table = table or self.table
        return table.viewport(), table.visualRect(table.model().index(row, column)).center()

    def node(self, layer, neuron):
        return self.canvas, actual(QPointF(*self.canvas.places.nodes[NeuronIndex(layer, neuron)]))

    def link(self, layer, neuron, source):
        ends = self.canvas.places.links[layer - 1][WeightIndex(layer, neuron, source)]
        return self.canvas, actual(QLineF(*ends).pointAt(0.3))

    @staticmethod
    def on_chart(chart, u, v):
        return chart.viewport(), actual(chart.frame().pixel((u, v)))

    def on_timeline(self, step):
        plot = self.find("timeline")
        return self.on_chart(plot, step, plot.frame().box.centre[1])

    # The mouse

    def click(self, target, modifier=PLAIN):
        target = self.find(target) if isinstance(target, str) else target
        widget, point = target if isinstance(target, tuple) else (target, target.rect().center())
        assert widget.isVisible() and widget.isEnabled() and widget.rect().contains(point)
        QTest.mouseClick(widget, LEFT, modifier, point)
        settle()

    def double_click(self, place):
        self.click(place)
        QTest.mouseDClick(place[0], LEFT, PLAIN, place[1])
        QTest.mouseRelease(place[0], LEFT, PLAIN, place[1])
        settle()

    def right_click(self, place):
        widget, point = place
        reason = QContextMenuEvent.Reason.Mouse
        QApplication.sendEvent(widget, QContextMenuEvent(reason, point, widget.mapToGlobal(point)))
        settle()

    def drag(self, start, end):
        widget, origin = start
        goal = origin + end if isinstance(end, QPoint) else end[1]
        QTest.mousePress(widget, LEFT, PLAIN, origin)
        for part in (0.3, 0.7, 1.0):
            QTest.mouseMove(widget, origin + (goal - origin) * part)
            settle()
        QTest.mouseRelease(widget, LEFT, PLAIN, goal)
        settle()

    def drop(self, *paths, on=None):
        mime = QMimeData()
        mime.setUrls([QUrl.fromLocalFile(path) for path in paths])
        for kind in (QDragEnterEvent, QDropEvent):
            event = kind(QPointF(9, 9), Qt.DropAction.CopyAction, mime, LEFT, PLAIN)
            QApplication.sendEvent(on or self.window, event)
        settle()

    def push(self, command):
        self.click(self.window.toolbar.widgetForAction(self.window.commands[command]))

    def tab(self, title):
        for bar in [bar for bar in self.window.findChildren(QTabBar) if bar.isVisible()]:
            for index in range(bar.count() * (bar is not self.window.status.pages)):
                if bar.tabText(index) == title:
                    self._click_tab(bar, index)

    def page(self, title):
        """Of a window that has no room for every card."""
        bar = self.window.status.pages
        self._click_tab(bar, [bar.tabText(k) for k in range(bar.count())].index(title))

    def _click_tab(self, bar, index):
        if bar.isTabVisible(index):
            self.click((bar, bar.tabRect(index).center()))
        else:
            self.click(bar.more)
            self.pick(bar.tabText(index))

    def pick(self, *texts):
        """Go down the menu that is open, or else the menu bar."""
        for text in texts:
            menu = QApplication.activePopupWidget() or self.window.menuBar()
            action = next(a for a in menu.actions() if a.text().replace("&", "").startswith(text))
            submenu = action.menu()
            self.click((menu, menu.actionGeometry(action).center()))
            if submenu:
                self.qtbot.waitUntil(submenu.isVisible)
        if self.dialog is None:
            self.come_back()

    def choose(self, name, text):
        box = self.find(name)
        self.click(box)
        view, row = box.view(), box.findText(text, Qt.MatchFlag.MatchStartsWith)
        assert row >= 0
        for key in [Qt.Key.Key_Home, *[Qt.Key.Key_Down] * row, Qt.Key.Key_Return]:
            QTest.keyClick(view, key)
        if self.dialog is None:
            self.come_back()

    def answer(self, *words):
        """Click the dialog's button that has one of these names."""
        buttons = self.dialog.findChildren(QAbstractButton)
        self.click(next(b for b in buttons if b.text().replace("&", "") in words))
        if self.dialog is None and self.window.isVisible():
            self.come_back()

    # The keyboard

    def _focus(self):
        experiments = self.window.findChild(QWidget, "experiments")
        front = experiments if experiments and experiments.isVisible() else self.window
        return (self.dialog or front).focusWidget() or front

    def press(self, *shortcuts):
        for keys in shortcuts:
            combination = QKeySequence(keys)[0]
            QTest.keyClick(self._focus(), combination.key(), combination.keyboardModifiers())
            settle()

    def type(self, text):
        for letter in text:
            # QTest can type only ASCII.
            key = ord(letter.upper()) if letter.isascii() else Qt.Key.Key_unknown
            QApplication.sendEvent(
                self._focus(), QKeyEvent(QEvent.Type.KeyPress, key, PLAIN, letter)
            )
        settle()

    def enter(self, target, text):
        self.fill(target, text)
        self.press("Return")

    def fill(self, target, text):
        self.click(target)
        if isinstance(self._focus(), QLineEdit):
            self.press("Ctrl+A", "Del")
        self.type(text)

    def reply(self, text):
        """Type into the dialog that is open, such as a file's name, and press Enter."""
        field = self.dialog.findChild(QLineEdit)
        field.setFocus()
        field.selectAll()
        self.type(str(text))
        if popup := QApplication.activePopupWidget():
            popup.close()  # the file dialog's completions
        QTest.keyClick(field, Qt.Key.Key_Return)
        if self.dialog is None and self.window.isVisible():
            self.come_back()

    def run_flat_out(self):
        self.press(*["Ctrl+."] * 8)
        self.push("run")
        self.qtbot.waitUntil(lambda: not self.window.player.running, timeout=60_000)
        settle()
