"""The class's reports, in one zip."""

import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from nnsim.core.errors import NnsimError, refusal
from nnsim.language import tr, tr_plural
from nnsim.project.atomic import replacing
from nnsim.teaching.class_lists.students import Student
from nnsim.teaching.marking.markbook import Markbook
from nnsim.teaching.marking.register import Row
from nnsim.text.notation import one_line
from nnsim.text.precision import usual_digits

from .addresses import Addresses
from .report import Reporter

_UPLOAD = {
    "moodle": tr("In Moodle, choose “Upload multiple feedback files in a zip”."),
    "canvas": tr(
        "In Canvas, choose “Re-Upload Submissions”. Canvas names each report as the student's own "
        "file was named, so tell them to rename it to end in .html."
    ),
}


class LeftOut(NamedTuple):
    row: Row
    reason: str  # names nobody

    @property
    def who(self) -> str:
        """The student, or else the file."""
        owner = self.row.owner
        return _named(owner) if owner else one_line(self.row.submission.name)


class Returned(NamedTuple):
    site: str  # "moodle", "canvas" or ""
    reports: dict[str, Row]  # by their names in the zip
    unfinished: list[Row]  # those whose reports say that something is not marked yet
    left_out: list[LeftOut]

    def lines(self, who: Callable[[Row], str] | None = None) -> list[str]:
        """For the teacher. `who` stands in for names and files, while those are hidden."""
        count = len(self.reports)
        saved = tr_plural("{count:,} report.", "{count:,} reports.", count, count=count)
        lines = [f"{saved} {_UPLOAD.get(self.site, '')}".strip()]
        if count := len(self.unfinished):
            text = tr_plural(
                "{count:,} of them says that some work is not marked yet.",
                "{count:,} of them say that some work is not marked yet.",
                count,
                count=count,
            )
            lines.append(text)
        for each in self.left_out:
            name = who(each.row) if who else each.who
            lines.append(tr("No report for {who}: {reason}", who=name, reason=each.reason))
        return lines


def _named(student: Student) -> str:
    return one_line(f"{student.name} ({student.id})" if student.name else student.id)


@usual_digits()
def write_feedback(
    book: Markbook, path: Path, progress: Callable[[float], None] = lambda share: None
) -> Returned:
    """If `progress` raises, or nobody gets a report, `path` stays as it was."""
    if path.suffix.lower() != ".zip":
        raise refusal("{path} should end in .zip.", path=path)
    addresses, reporter = Addresses(book), Reporter(book)
    returned = Returned(addresses.site, {}, [], [])
    counted = {row.owner for row in book.rows if row.counts}
    with replacing(path) as stream, zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for done, row in enumerate(book.rows):
            progress(done / len(book.rows))
            if not (row.counts and row.owner):
                if row.owner not in counted:
                    returned.left_out.append(LeftOut(row, _why_not(row)))
                continue
            try:
                name, report = addresses.of(row.owner, row), reporter.report(row, row.owner)
            except NnsimError as error:
                returned.left_out.append(LeftOut(row, str(error)))
                continue
            archive.writestr(name, report.encode(errors="replace"))
            returned.reports[name] = row
            if any(mark.points is None for mark in book.marks(row)):
                returned.unfinished.append(row)
        if not returned.reports:
            reasons = " ".join(list(dict.fromkeys(x.reason for x in returned.left_out))[:3])
            raise refusal("Nobody would get a report. {reasons}", reasons=reasons)
        progress(1.0)
    return returned


def _why_not(row: Row) -> str:
    if row.submission.file is None:
        return tr("No file counts as theirs.")
    if not row.submission.grades:
        return tr("The file could not be marked.")
    if row.owner is None:
        return tr("It is not settled whose file it is.")
    return tr("It is not settled which of their files counts.")
