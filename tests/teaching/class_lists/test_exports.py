"""Class lists as Moodle and Canvas export them."""

import csv
import io
from dataclasses import replace

import pytest

from nnsim.teaching.class_lists.reading import parse_class_list, read_class_list
from tests import course_sites as sites

CLASS = sites.people()
IDS, EMAILS = [x.id for x in CLASS], [x.email for x in CLASS]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "class.csv"


def rows_of(path):
    return list(csv.reader(io.StringIO(path.read_text("utf-8-sig"))))


@pytest.mark.parametrize(
    ("write", "layout", "ids", "site_id"),
    [
        (sites.moodle_participants, "moodle_participants", IDS, ""),
        (sites.moodle_worksheet, "moodle_worksheet", EMAILS, "88001"),
        (sites.canvas_gradebook, "canvas", IDS, "50001"),
    ],
)
@pytest.mark.parametrize(
    ("separator", "encoding"), [(",", "utf-8"), (";", "cp1252"), ("\t", "utf-16")]
)
@pytest.mark.parametrize("edited", [False, True])
def test_an_export_however_it_was_saved(
    path, write, layout, ids, site_id, separator, encoding, edited
):
    rows = rows_of(write(path, CLASS))
    if edited:
        rows = [["Neural networks, autumn"], [], *rows, [""] * 5, ["Total", "", "4"]]
    found = read_class_list(sites.write_rows(path, rows, separator, encoding))
    assert (found.layout, found.ids, found.table.separator) == (layout, ids, separator)
    first = found.students[0]
    assert set(first.name.replace(",", "").split()) == {"Given1", "Famíly1"}
    assert (first.email, first.site_id) == (EMAILS[0], site_id)
    assert EMAILS[0] in rows[first.line - 1]


@pytest.mark.parametrize(
    "header",
    [
        "firstname,lastname,idnumber,email,groups",
        "Vorname,Nachname,ID-Nummer,E-Mail-Adresse,Gruppen",
        "Prénom,Nom,Numéro d’identification,Adresse de courriel,Groupes",
        "Nombre,Apellido(s),Número de ID,Dirección de correo,Grupos",
        "Imię,Nazwisko,Numer ID,E-mail,Grupy",
        "Имя,Фамилия,Индивидуальный номер,Адрес электронной почты,Группы",
        "Etunimi,Sukunimi,Tunnistenumero,Sähköpostiosoite,Ryhmät",
    ],
)
def test_participants_in_any_language(path, header):
    rows = rows_of(sites.moodle_participants(path, CLASS))
    found = read_class_list(sites.write_rows(path, [header.split(","), *rows[1:]]))
    assert [(x.id, x.name, x.email) for x in found.students] == [
        (x.id, x.name, x.email) for x in CLASS
    ]


@pytest.mark.parametrize("write", [sites.moodle_participants, sites.canvas_gradebook])
def test_students_without_a_number_go_by_address_and_the_others_keep_theirs(path, write):
    found = read_class_list(write(path, [*CLASS[:3], replace(CLASS[3], id="")]))
    assert found.ids == [*IDS[:3], EMAILS[3]]
    assert found.remarks[0].startswith("1 student has nothing under")
    assert read_class_list(write(path, [replace(x, id="") for x in CLASS])).ids == EMAILS


@pytest.mark.parametrize(
    ("heading", "word"),
    [("ID", "Teilnehmer/in"), ("Identifiant", "Participant"), ("Azonosító", "Hallgató ")],
)
def test_a_translated_worksheet(path, heading, word):
    header, *rows = rows_of(sites.moodle_worksheet(path, CLASS, maximum="10,00"))
    header = [heading, *"bcdefghij"]
    rows = [[row[0].replace("Participant ", word), *row[1:]] for row in rows]
    found = read_class_list(sites.write_rows(path, [header, *rows]))
    assert (found.layout, found.ids) == ("moodle_worksheet", EMAILS)
    assert (found.students[1].name, found.students[1].site_id) == (CLASS[1].name, "88002")
    assert found.find(f"{word}88002") is found.students[1]


def test_a_worksheet_for_blind_marking_goes_by_participant_number(path):
    found = read_class_list(sites.moodle_worksheet(path, CLASS, blind=True))
    assert [(x.id, x.name, x.email) for x in found.students] == [
        (x.participant, "", "") for x in CLASS
    ]


@pytest.mark.parametrize("count", [1, 4])
def test_a_worksheets_comments_may_be_long_and_hold_anything(path, count):
    comments = 'Good;\tbut "why"?\n\n' + "Total,7001;a\tb\n" * 150
    found = read_class_list(sites.moodle_worksheet(path, CLASS[:count], comments=comments))
    assert found.ids == EMAILS[:count]
    assert [x.line for x in found.students] == [2, 155, 308, 461][:count]


@pytest.mark.parametrize("count", [1, 4])
def test_canvas_has_rows_that_are_not_students(path, count):
    found = read_class_list(sites.canvas_gradebook(path, CLASS[:count], manual=True))
    assert found.ids == IDS[:count]
    assert found.remarks == (
        "Left out: line 2 (about the assignments), line 3 (about the assignments) and "
        f"line {4 + count} (Canvas's test student).",
    )


def test_canvas_with_split_names_and_an_integration_id():
    text = (
        "LastName,FirstName,ID,SIS User ID,SIS Login ID,Integration ID,Section,Lab (7)\n"
        "    Points Possible,,,,,,,10\n"
        "Lee,Ann,51,7001,alee,x-91,A,\nStudent,Test,52,7002,tstudent,x-92,A,\n"
        f"Testteilnehmer,,53,,{'ab12' * 10},,A,\n"
    )
    found = parse_class_list("grades.csv", text.encode())
    assert found.ids == ["7001", "7002"]
    assert {found.find(x).id for x in ("51", "alee", "X-91", "Ann Lee")} == {"7001"}


def test_a_copy_finds_its_student_by_any_identifying_column(path):
    found = read_class_list(sites.canvas_gradebook(path, CLASS))
    for text in ("7002", "50002", "S2@example.edu", "Family2, Given2"):
        assert found.find(text) is found.students[1]
    for text in ("Family3, Given3", "59999", "Lab A", ""):
        assert found.find(text) is None


def test_an_id_that_is_anothers_internal_id_could_be_either(path):
    found = read_class_list(
        sites.canvas_gradebook(path, [replace(CLASS[0], canvas_id="7002"), CLASS[1]])
    )
    assert found.find("7002").id == "7002"
    assert [x.id for x in found.could_be("7002")] == ["7002", "7001"]
