"""The command that marks a class, and writes what goes back to it."""

import argparse
from dataclasses import replace

from nnsim.core.errors import NnsimError, place
from nnsim.project.atomic import is_among, is_same_file, replacing, require_writable
from nnsim.project.file.reader import read_work
from nnsim.project.file.schema import MARKS_SUFFIX
from nnsim.teaching.handout import teachers_lab
from nnsim.teaching.marking.disagreements import disagreements
from nnsim.teaching.marking.document.adding import marked_again
from nnsim.teaching.marking.document.merging import merged, with_marks
from nnsim.teaching.marking.document.saving import is_marking, read_marking, write_marking
from nnsim.teaching.marking.document.table_cells import has_other_columns
from nnsim.teaching.marking.handins import hand_ins
from nnsim.teaching.marking.markbook import Markbook
from nnsim.teaching.marking.marks_table import TABLE_SUFFIXES, write_table
from nnsim.teaching.marking.register import Register
from nnsim.teaching.marking.submissions import Submission, examine
from nnsim.teaching.returning.feedback import write_feedback
from nnsim.teaching.returning.gradebook import fill
from nnsim.text.notation import one_line

from .class_list import class_list_of
from .common import progress_bar
from .marks_report import marks_report
from .printing import Report


def _require_outputs(options: argparse.Namespace) -> None:
    if options.column is not None and options.gradebook is None:
        raise NnsimError("--column says where the grades go. Give --gradebook too.")
    if (options.out_of is not None or options.comments) and options.gradebook is None:
        raise NnsimError("--out-of and --comments are for the gradebook. Give --gradebook too.")
    taken = [("the lab", options.file), ("the class list", options.students)]
    taken += [] if is_marking(options.folder) else [("the handed-in files", options.folder)]
    outputs = [
        ("the marks", options.output, (*TABLE_SUFFIXES, MARKS_SUFFIX)),
        ("the gradebook", options.gradebook, (".csv",)),
        ("the feedback", options.feedback, (".zip",)),
    ]
    for what, path, endings in outputs:
        if path is not None:
            if path.suffix.lower() not in endings:
                others = f", or in {' or '.join(endings[1:])}" if endings[1:] else ""
                raise NnsimError(f"{path} should end in {endings[0]}{others}.")
            if name := next((x for x, other in taken if other and is_same_file(path, other)), ""):
                own = "their" if what == "the marks" else "its"
                raise NnsimError(f"That would overwrite {name}. Give {what} a name of {own} own.")
            require_writable(path)
            taken.append((what, path))
        taken += [("marks that are read", each) for each in options.marks]
    output, read = options.output, [options.folder, *options.marks]
    is_kept = output and is_among(output, read)
    if output and is_marking(output) and output.exists() and not is_kept:
        raise NnsimError(f"{output} holds marking. Give it as --marks too, or use another name.")


def _marked(options: argparse.Namespace) -> tuple[Markbook, list[str]]:
    """The files, with all that markers saved about them."""
    lab, class_list = teachers_lab(read_work(options.file)), class_list_of(options)
    saved = {path: read_marking(path) for path in options.marks if is_marking(path)}
    own = [options.file, options.students, options.output, options.gradebook, options.feedback]
    notes: list[str] = []
    with progress_bar("Marking") as progress:
        if is_marking(options.folder):
            book, _, more = marked_again(read_marking(options.folder), lab, progress)
            book, notes = book.with_class_list(class_list or book.register.class_list), [*more]
        else:
            files = hand_ins(options.folder, [*filter(None, own), *options.marks])
            found = _after(examine(lab, files, progress), list(saved.values()))
            book = Markbook(lab, Register(found, class_list))
    for path, other in saved.items():
        with place(path.name):
            book, _, more = merged(book, other)
        notes += more
        if options.output and is_same_file(path, options.output):
            book = replace(book, marker=other.marker, share=other.share)
            book = replace(book, names_hidden=other.names_hidden)
    return book, notes


def _after(found: list[Submission], saved: list[Markbook]) -> tuple[Submission, ...]:
    """A file that no marker has seen came later than all that they have."""
    seen = [each for book in saved for each in book.register.submissions]
    digests, batch = {x.digest for x in seen}, max((x.batch + 1 for x in seen), default=0)
    return tuple(x if x.digest in digests else replace(x, batch=batch) for x in found)


def _with_tables(book: Markbook, options: argparse.Namespace) -> tuple[Markbook, list[str]]:
    notes, is_overwritten, is_lossy = list[str](), False, False
    for path in (path for path in options.marks if not is_marking(path)):
        book, _, more = with_marks(book, path)
        notes += more
        if options.output and is_same_file(path, options.output):
            is_overwritten, is_lossy = True, is_lossy or bool(more) or has_other_columns(path)
    if is_overwritten and (is_lossy or disagreements(book)):
        raise NnsimError(
            f"That would overwrite {options.output}, and not all that it holds would be in the new "
            "table. Give the marks a name of their own."
        )
    return book, notes


def mark_class(options: argparse.Namespace) -> Report:
    _require_outputs(options)
    book, notes = _marked(options)
    book, more = _with_tables(book, options)
    if options.gradebook and book.register.class_list is None:
        raise NnsimError("--gradebook fills in the class list. Give that as --students.")
    filled = options.gradebook and fill(book, options.column, options.out_of, options.comments)
    facts, lines = marks_report(book)
    facts["notes"] = list(dict.fromkeys([*notes, *more]))
    facts["remarks"] = list(book.register.class_list.remarks if book.register.class_list else ())
    lines += map(one_line, facts["remarks"] + facts["notes"])
    if options.feedback:  # the first to be written, since it may yet refuse
        with progress_bar("Writing reports") as progress:
            returned = write_feedback(book, options.feedback, progress)
        left = [{"student": x.who, "reason": x.reason} for x in returned.left_out]
        facts["feedback"] = {"file": str(options.feedback), "reports": list(returned.reports)}
        facts["feedback"] |= {"unfinished": len(returned.unfinished), "left_out": left}
        lines += [f"Saved {options.feedback}", *map(one_line, returned.lines())]
    if filled:
        with replacing(options.gradebook) as stream:
            stream.write(filled.content)
        facts["gradebook"] = {"file": str(options.gradebook), "column": filled.column}
        facts["gradebook"] |= {"out_of": filled.out_of, "entered": filled.entered}
        for key, some in (("left", filled.left), ("replaced", filled.replaced)):
            facts["gradebook"][key] = [{"student": x.id, "reason": why} for x, why in some]
        lines += [f"Saved {options.gradebook}", *map(one_line, filled.lines())]
    if options.output:
        write = write_marking if is_marking(options.output) else write_table
        write(book, options.output)
        lines.append(f"Saved {options.output}")
    return facts, lines
