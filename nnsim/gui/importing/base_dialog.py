"""What the dialogs that import a table and a folder of pictures both have."""

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QProgressBar, QWidget

from nnsim.core.errors import NnsimError
from nnsim.gui.appearance import theme
from nnsim.gui.appearance.zoom import area_of
from nnsim.gui.widgets.controls import fill, label, say
from nnsim.language import tr
from nnsim.project.importing import Reading

from .network_row import NetworkRow


class BaseImportDialog(QDialog):
    """It makes the lines that tell of a reading, and the buttons. A subclass lays them out."""

    _network: NetworkRow

    def __init__(self, parent: QWidget, name: str, size: QSize) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Import {name}", name=name).replace("[*]", "[*][*]"))
        self.resize((area_of(parent).size().toSize() - QSize(40, 60)).boundedTo(size))
        self.reading: Reading | None = None

        self.summary, self.remarks = label(wrap=True), label(wrap=True, colour=theme.MUTED)
        self.summary.setFont(theme.font(bold=True))
        self.remarks.setFont(theme.font(12))
        self.doubts, self.problem = label(wrap=True), label(wrap=True, colour=theme.BAD)
        self.doubts.setMargin(6)
        fill(self.doubts, theme.NOTE)

        standard = QDialogButtonBox.StandardButton
        self.buttons, self.bar = QDialogButtonBox(standard.Ok | standard.Cancel), QProgressBar()
        self.ok = self.buttons.button(standard.Ok)
        self.ok.setText(tr("Import"))
        self.buttons.accepted.connect(self._import)
        self.buttons.rejected.connect(self.reject)

    def _import(self) -> None:
        if self.reading is None or self.reading.data is None or not self.ok.isEnabled():
            return
        try:
            self._network.use(self.reading.data)
        except NnsimError as error:
            say(self.problem, str(error))
        else:
            self.accept()
