from nnsim.project.experiments import Experiment, ExperimentPlan


def finished(document, *plan, **more):
    experiment = Experiment(document, ExperimentPlan(*plan, **more))
    assert not experiment.advance() and experiment.done == 1
    return experiment
