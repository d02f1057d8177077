"""Making sure that what `mark` writes replaces nobody's work."""

import argparse
from pathlib import Path

from nnsim.core.errors import NnsimError
from nnsim.project.atomic import is_among, is_same_file, require_writable
from nnsim.project.file.schema import MARKS_SUFFIX
from nnsim.teaching.marking.document.saving import is_marking
from nnsim.teaching.marking.document.table_cells import read_lines
from nnsim.teaching.marking.document.typed_table import typed_in
from nnsim.teaching.marking.markbook import Markbook
from nnsim.teaching.marking.marks_table import TABLE_SUFFIXES
from nnsim.teaching.returning.feedback import require_no_labs


def require_outputs(options: argparse.Namespace) -> None:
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
    if options.feedback:
        require_no_labs(options.feedback)


def require_points_kept(book: Markbook, options: argparse.Namespace) -> None:
    """Leaving out --marks must not cost an evening's marking."""
    is_merged_anew = bool(options.marks) or is_marking(options.folder)
    for path, is_anew in ((options.output, is_merged_anew), (options.gradebook, False)):
        is_unread = path and not is_marking(path) and not is_among(path, options.marks)
        if is_unread and _has_more(book, path) and (not is_anew or _was_typed_in(path)):
            raise NnsimError(
                f"That would overwrite {path}, which holds points that people gave. Give it as "
                "--marks too, or use another name."
            )


def _has_more(book: Markbook, path: Path) -> bool:
    try:
        said = typed_in(book, path).said
    except NnsimError:  # it is not there, or is no table of these files' marks
        return False
    return any(cell[1] == "points" and not book.opinions(*cell).standing for cell in said)


def _was_typed_in(path: Path) -> bool:
    return not all(line.is_as_written for line in read_lines(path))
