"""The hub and the views' base, for a map."""

from PySide6.QtCore import QObject

from nnsim.gui.base.hub import BaseView, TrainedHub
from nnsim.project.documents.map import MapDocument
from nnsim.project.sessions.map import MapSession


class MapHub(TrainedHub[MapDocument]):
    session: MapSession

    def __init__(self, document: MapDocument, parent: QObject) -> None:
        super().__init__(parent)
        self.session = MapSession(document, self.changed.emit)
        self.session.hurried = True


class MapView(BaseView[MapDocument]):
    hub: MapHub
    session: MapSession
