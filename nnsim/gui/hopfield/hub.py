"""The hub and the views' base, for a Hopfield network."""

from PySide6.QtCore import QObject

from nnsim.gui.base.hub import BaseHub, BaseView
from nnsim.project.documents.hopfield import HopfieldDocument
from nnsim.project.sessions.hopfield import HopfieldSession


class HopfieldHub(BaseHub[HopfieldDocument]):
    session: HopfieldSession

    def __init__(self, document: HopfieldDocument, parent: QObject) -> None:
        super().__init__(parent)
        self.session = HopfieldSession(document, self.changed.emit)


class HopfieldView(BaseView[HopfieldDocument]):
    hub: HopfieldHub
    session: HopfieldSession
