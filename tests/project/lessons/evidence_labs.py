"""A lab that asks for evidence, and some to attach."""

import base64
import io

from PIL import Image

from nnsim.project.lessons import attempts
from nnsim.project.lessons.evidence import Evidence
from nnsim.teaching.handout import student_copy

from .helpers import do, lab

TASKS = [
    {"text": "Show Input space.", "points": 2, "checks": [{"check": "picture"}]},
    {"text": "Compare two rates.", "checks": [{"check": "experiment"}], "explanation": "Alike."},
    {"text": "Learn it.", "checks": [{"check": "accuracy", "value": 1}]},
]


def evidence_lab(feedback=True, tasks=TASKS, **part):
    return lab(feedback=feedback, parts=[{"tasks": tasks, **part}])


def encoded(size=(40, 30), kind="PNG"):
    Image.new("RGB", size, "red").save(file := io.BytesIO(), kind)
    return base64.b64encode(file.getvalue()).decode()


PICTURE = Evidence(encoded(), "Input space")
EXPERIMENT = Evidence(encoded(kind="JPEG"), "Two", ("η = 1",), (("Setting", "n"), ("<b>a", "3")))


def attach(work, task, evidence):
    work = attempts.go_to(work, task)
    return type(work)(work.document, work.lesson, attempts.attached(work.attempt, evidence))


def handed_in(lesson=None, picture=PICTURE):
    work = attach(student_copy(lesson or evidence_lab(), "ada"), 1, EXPERIMENT)
    return do(attach(work, 0, picture), "A line.")
