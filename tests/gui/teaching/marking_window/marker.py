"""Uses the marking window as a person does."""

from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialog, QFileDialog, QLabel, QMenuBar, QPlainTextEdit

from nnsim.gui.base.job import Job
from tests.gui.student import Student, settle

TOTAL, ESSAY, HALF, FLAGS, FILE, NAME = 1, 5, 6, 7, 8, 9  # the table's columns


class Marker(Student):
    @property
    def marks(self):
        return next(reversed(self.window.files.markings.windows), None)

    grid = property(lambda self: self.marks.table)
    summary = property(lambda self: self.find("marks_summary").text())
    details = property(lambda self: self.find("marks_details").toPlainText())

    def come_back(self):
        """Once long work is over, unless that has something to say."""
        settle()
        while any(job.busy for job in self.window.findChildren(Job)) and self.waits:
            QTest.qWait(10)
        if self.dialog is None:
            front = self.marks or self.window
            front.activateWindow()
            assert QTest.qWaitForWindowActive(front)
            settle()

    waits = True

    def _focus(self):
        front = self.dialog or self.marks or self.window
        return front.focusWidget() or front

    def give(self, button, path):
        """Press a button that asks for a file."""
        self.click(button)
        self.reply(path)
        if self.marks.findChild(QDialog, "class_list"):
            self.click("close_class_list")
            self.come_back()

    def menu(self, title, item):
        bar = self.marks.findChild(QMenuBar)
        action = next(x for x in bar.actions() if x.text().replace("&", "") == title)
        self.click((bar, bar.actionGeometry(action).center()))
        self.pick(item)

    def drop_on_marks(self, *paths):
        self.drop(*paths, on=self.marks)
        self.come_back()

    def sort_by(self, column):
        header = self.grid.horizontalHeader()
        self.click((header.viewport(), QPoint(header.sectionViewportPosition(column) + 20, 9)))

    def column(self, column):
        return [row[column] for row in self.cells(self.grid)]

    def go_to(self, row, column=ESSAY):
        self.grid.scrollTo(self.grid.model().index(row, column))
        self.click(self.cell(row, column, self.grid))

    def points(self, *texts):
        """Each followed by Enter."""
        for text in texts:
            self.type(text[0])  # which opens the cell
            self.type(text[1:])
            self.press("Return")

    def tick(self, name):
        self.click((box := self.find(name), QPoint(8, box.height() // 2)))

    def read(self):
        """All that the dialog says. It is then closed."""
        said = [x.text() for x in self.dialog.findChildren(QLabel)]
        said += [x.toPlainText() for x in self.dialog.findChildren(QPlainTextEdit)]
        self.answer("OK")
        return "\n".join(said)

    def wait_for_autosave(self):
        while self.marks.keeper.autosave.is_behind:
            QTest.qWait(20)

    def reply_over(self, path):
        """Name a file that exists. Qt's own question about that would block the test."""
        self.dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
        self.reply(path)
