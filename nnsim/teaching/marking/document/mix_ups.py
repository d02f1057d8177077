"""Signs that a whole zip or list is the wrong one, which a flag on every row would not say."""

from collections.abc import Sequence

from nnsim.language import tr
from nnsim.teaching.marking.markbook import Markbook
from nnsim.teaching.marking.register import Row
from nnsim.teaching.marking.senders import sender_of
from nnsim.teaching.marking.submissions import Submission

FEW = 2  # files, whose faults may well be their students' own


def mix_up(book: Markbook) -> str:
    """What seems to be wrong and what to do, or nothing."""
    files = book.register.submissions
    last = max((each.batch for each in files), default=0)
    latest = [each for each in files if each.batch == last]
    if len(latest) > FEW and (words := _of_the_files(latest)):
        return words
    return _of_the_list(book, [row for row in book.rows if row.submission.grades])


def _of_the_files(files: Sequence[Submission]) -> str:
    if marked := [each for each in files if each.grades]:
        if len(marked) <= FEW or not all(each.is_untouched for each in marked):
            return ""
        return tr(
            "The files that were added last hold no work. If they are the copies that you handed "
            "out, take them out with Edit ▸ Undo, and add the students' submissions."
        )
    if not any("other_lab" in each.flags for each in files):
        return tr(
            "None of the files that were added last can be read as a lab. If they are the wrong "
            "ones, take them out with Edit ▸ Undo."
        )
    return tr(
        "The files that were added last are not of this lab. Take them out with Edit ▸ Undo, or "
        "choose their lab under Mark against."
    )


def _of_the_list(book: Markbook, rows: Sequence[Row]) -> str:
    listed = book.register.class_list
    if listed is None or len(rows) <= FEW:
        return ""
    if not any(row.owner or row.senders for row in rows):
        return tr(
            "{name} has none of the students who handed in. Choose this class's list.",
            name=listed.file_name,
        )
    senders = (sender_of(row.submission.name) for row in rows if row.senders)
    numbers = {x.number for x in senders if x and x.site == "moodle"}
    is_anothers = numbers and numbers.isdisjoint(x.site_id for x in listed.students)
    if listed.layout == "moodle_worksheet" and is_anothers:
        return tr(
            "{name} seems to be another assignment's worksheet: its Identifiers are not those in "
            "the files' names. Download this assignment's, or Moodle will not take the grades.",
            name=listed.file_name,
        )
    with_ids = [row for row in rows if row.submission.student]
    if len(with_ids) > FEW and all("unknown_id" in row.flags for row in with_ids):
        return tr(
            "{name} has none of the ids in the files, so a file with another student's id is not "
            "noticed. Check once with the list that you handed out with, and then choose this one "
            "again for the gradebook.",
            name=listed.file_name,
        )
    return ""
