"""Many copies of a document, trained at once over seeds and settings."""

from .experiment import Experiment, Run
from .factors import FACTORS, MOST_FACTORS, ExperimentPlan, parse_values
from .results import Summary, run_table, summaries, summary_table, write_csv

__all__ = [
    "FACTORS",
    "MOST_FACTORS",
    "Experiment",
    "ExperimentPlan",
    "Run",
    "Summary",
    "parse_values",
    "run_table",
    "summaries",
    "summary_table",
    "write_csv",
]
