"""Fusion, enlarged. At the usual size it is not even imported."""

from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QProxyStyle, QStyle, QStyleOption, QWidget

from nnsim.gui.base.guard import guarded

from .zoom import fit, px, scaled

_METRICS = {
    metric
    for metric in QStyle.PixelMetric
    if any(word in metric.name for word in ("IconSize", "Indicator", "Slider", "ScrollBarExtent"))
}


@guarded
class ZoomedStyle(QProxyStyle):
    """Scales each widget as it is first shown."""

    def __init__(self) -> None:
        super().__init__("Fusion")

    def pixelMetric(
        self,
        metric: QStyle.PixelMetric,
        option: QStyleOption | None = None,
        widget: QWidget | None = None,
    ) -> int:
        usual = super().pixelMetric(metric, option, widget)
        return px(usual) if metric in _METRICS and usual > 0 else usual

    def polish(self, target: Any) -> Any:
        if isinstance(target, QWidget) and not target.property("zoomed"):
            fit(target)
            if isinstance(target, QDialog) and target.testAttribute(Qt.WidgetAttribute.WA_Resized):
                most = target.screen().availableSize() * 0.94
                target.resize(scaled(target.size()).boundedTo(most))
        return super().polish(target)
