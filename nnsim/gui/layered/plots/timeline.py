"""The learning curve, which is also the scrubber."""

from nnsim.gui.base.hub import Hub
from nnsim.gui.widgets.plots.base import round_up
from nnsim.gui.widgets.plots.scrubber import Scrubber, TimelineCurves
from nnsim.project.documents.learning_curves import measure_name, usual_measure
from nnsim.project.viewmodels.curves import error_scale


class TimelineView(Scrubber):
    hub: Hub

    def plotted(self) -> TimelineCurves:
        document = self.hub.document
        state, timeline, measure = document.state, document.timeline, usual_measure(document.state)
        curves = self.hub.session.learning_curves(measure)
        found = ((run.label, run.curve(state, measure)) for run in self.hub.session.earlier_runs)
        earlier = [(label, curve) for label, curve in found if curve is not None]
        if measure == "wrong":
            most = (float(curve[:, 1].max()) for curve in curves.values())
            top, peak = max(1, state.score.count, *most), None
        else:
            top, peak = error_scale(curves.values())
            top = round_up(max(top, 1e-12)) if top else 1
        steps = timeline.start, timeline.end, state.step, state.batches.per_epoch
        name, edits = measure_name(state, measure), timeline.starts[1:]
        return TimelineCurves(name, curves, (0, top), *steps, edits, earlier, peak)
