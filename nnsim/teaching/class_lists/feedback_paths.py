"""Where a student's file goes in a zip that Moodle takes as feedback files."""

import re

from nnsim.core.errors import refusal

from .students import ClassList, Student


def require_worksheet(class_list: ClassList | None) -> None:
    if class_list is None or class_list.layout != "moodle_worksheet":
        raise refusal(
            "Moodle tells whose a file is by the Identifier in the assignment's grading worksheet, "
            "and no other list has it. Download that worksheet, and use it as the class list."
        )


def moodle_path(student: Student, file_name: str) -> str:
    """With no folder, as every version takes it. Moodle cuts it at the first four underscores."""
    name = " ".join(re.findall(r"[^\W_]+", student.name))[:20].strip() or "Participant"
    return f"{name}_{student.site_id}_assignsubmission_file_{file_name}"
