"""The hub and the views' base, for a Hopfield network."""

from PySide6.QtCore import QObject

from nnsim.gui.base.hub import BaseHub, BaseView
from nnsim.project.documents.hopfield import HopfieldDocument
from nnsim.project.sessions.hopfield import HopfieldSession


class HopfieldHub(BaseHub):
    session: HopfieldSession

    def __init__(self, document: HopfieldDocument, parent: QObject) -> None:
        super().__init__(parent)
        self.session = HopfieldSession(document, self.changed.emit)

    @property
    def document(self) -> HopfieldDocument:
        return self.session.document


class HopfieldView(BaseView):
    hub: HopfieldHub
    session: HopfieldSession
