"""Reads reports as a student does."""

import re
import zipfile
from html import unescape

from nnsim.teaching.class_lists.reading import read_class_list
from nnsim.teaching.marking.document.adding import added
from nnsim.teaching.marking.markbook import Markbook
from nnsim.teaching.returning.feedback import write_feedback


def marked(lab, place, class_list=None):
    book = Markbook(lab).with_class_list(class_list and read_class_list(class_list))
    return added(book, place).book


def reports(book, folder):
    """What was returned, and each page by its name in the zip."""
    returned = write_feedback(book, folder / "feedback.zip")
    with zipfile.ZipFile(folder / "feedback.zip") as archive:
        return returned, {name: archive.read(name).decode() for name in archive.namelist()}


def words(html):
    html = re.sub(r"(?s)<head>.*</head>|</?(i|b|sub|sup|span|code)\b[^>]*>", "", html)
    return " ".join(unescape(re.sub("<[^>]*>", " ", html)).split())


def sections(html):
    """The words of the summary, and then of each task."""
    return [words(x) for x in re.split(r"<section [^>]*>", html)]
