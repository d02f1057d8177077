"""The flags that name a class list and its columns."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from nnsim.core.errors import NnsimError
from nnsim.teaching.class_lists.reading import read_class_list
from nnsim.teaching.class_lists.students import AUTOMATIC, ClassList, Columns


def class_list_flags(sub: ArgumentParser) -> None:
    about = "a class list: Moodle's or Canvas's export, another table, or one id on each line"
    sub.add_argument("--students", type=Path, metavar="LIST", help=about)
    about = "the list's column of ids, by heading or by number from 1"
    sub.add_argument("--id-column", metavar="NAME", help=about)
    sub.add_argument("--name-column", metavar="NAME", help="of names; join two with +")
    sub.add_argument("--email-column", metavar="NAME", help="of e-mail addresses")
    sub.add_argument("--sheet", metavar="NAME", help="if the list is a workbook")


def class_list_of(options: Namespace) -> ClassList | None:
    columns = Columns(options.id_column, options.name_column, options.email_column, options.sheet)
    if options.students is not None:
        return read_class_list(options.students, columns)
    if columns != AUTOMATIC:
        raise NnsimError("A column or a sheet is chosen, but no class list. Give --students too.")
    return None
