"""What the views share that take each row of a layer's matrix to be a neuron or a filter."""

from nnsim.gui.base.hub import View
from nnsim.project.documents.layered import Document


class RowsView(View):
    @classmethod
    def lacks(cls, document: Document) -> str:
        return document.network.why_not_known
