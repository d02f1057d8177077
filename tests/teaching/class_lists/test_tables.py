"""Class lists as offices and teachers make them."""

import openpyxl
import pytest

from nnsim import NnsimError
from nnsim.teaching.class_lists.reading import parse_class_list, read_class_list
from nnsim.teaching.class_lists.students import Columns

IDS = ["7001", "7002", "7003"]
NAMES = ["Ann Lee", "Bob Ray", "Max Sum"]
ROWS = "Ann Lee,7001\nBob Ray,7002\nMax Sum,7003\n"


def read(text, **columns):
    return parse_class_list("class.csv", text.encode(), Columns(**columns))


def table(header, *columns):
    return "\n".join([header, *(",".join(map(str, row)) for row in zip(*columns, strict=True))])


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        ("ann\nbob\nmax\nmail\nnom\nsum\nzoe", ["ann", "bob", "max", "mail", "nom", "sum", "zoe"]),
        ("Ann Lee\nBob Ray\nMax Sum", NAMES),
        ("Ann\nBob\nMax", ["Ann", "Bob", "Max"]),
        ("ada\ns1\ns2", ["ada", "s1", "s2"]),
        ("s1\ns2\nAnn Lee", ["s1", "s2", "Ann Lee"]),
        ("1\n2\n3", ["1", "2", "3"]),
        ("#1\n#2\n#3", ["#1", "#2", "#3"]),
        ("12 345\n12 346", ["12 345", "12 346"]),
        ("7001", ["7001"]),
        ("id\nParticipant 1\nParticipant 2", ["Participant 1", "Participant 2"]),
        ('name\n"Lee, Ann"\n"Ray, Bob"', ["Lee, Ann", "Ray, Bob"]),
        ("name,id\nAnn,1\nBob,2\n,3", ["1", "2", "3"]),
        ("id,Notes\n4,average\n7,total beginner\n8,", ["4", "7", "8"]),
        ("7001\nsum\nnan\n7002\n7003", ["7001", "sum", "nan", "7002", "7003"]),
        ("Lab 1, autumn\nname\nann\nbob", ["ann", "bob"]),
        ("id,name\n1,Ann\n2,Max", ["1", "2"]),
        ("id,name\n7001,Lee, Ann\n7002,Ray, Bob", ["7001", "7002"]),
        ("name,id\nAnn,s1,away\nBob,s2", ["s1", "s2"]),
        ("name,email\nAnn,a@x.edu\nBob,b@x.edu", ["Ann", "Bob"]),
        ("name,points\nAnn,1200\nMax,1350\nMin,990", ["Ann", "Max", "Min"]),
        ("Name,Phone\nAnn,5550101\nBob,5550102", ["Ann", "Bob"]),
        ("Name,Group\nAnn,Lab01\nMax,Lab02", ["Ann", "Max"]),
        ("Name,Lab 1\nAnn,7\nBob,8\nMax,9", ["Ann", "Bob", "Max"]),
        ("username,Kennziffer\nann,7001\nbob,7002", ["ann", "bob"]),
        ("Student,Role\nAnn,Student\nBob,Student", ["Ann", "Bob"]),
        ("ID,Student No.\n1,7001\n2,7002", ["7001", "7002"]),
        ("Students\nid\n7001\n7002", ["7001", "7002"]),
        ("Name,Identifier\nAnn,7001\nBob,7002", ["7001", "7002"]),
    ],
)
def test_ids_pick_variants_so_a_list_keeps_its_ids(text, ids):
    assert read(text).ids == ids


@pytest.mark.parametrize(
    "text",
    [
        "Matrikelnummer\n7001\n7002\n7003",
        "Opiskelijanumero\n7001\n7002\n7003",
        "Номер зачётки\n7001\n7002\n7003",
        "Lab 1\nKennziffer\n7001\n7002\n7003",
        "# from the office\n7001\n7002\n# repeating the year\n7003",
        "Matrikelnummer\n7001\n7002\n7003\nAnzahl: 3",
        "id\n7001\n7002\n7003\n3 students",
        "id\n7001\n7002\nid\n7003\nTotal",
        'id\n="7001"\n="7002"\n="7003"',
        "id\n7001.0\n7002.0\n7003.0",
        'Name,ID\nAnn,"7,001"\nBob,"7,002"\nMax,"7,003"',
        "id\n7.001E+03\n7.002E+03\n7.003E+03",
        "id name\n7001 Ann\n7002 Bob\n7003 Max",
        "| id | name |\n|---|---|\n| 7001 | Ann |\n| 7002 | Bob |\n| 7003 | Max |",
        ROWS,
        "Lab 1 in autumn\n" + ROWS,
        "Name:,Dr Who\nCourse:,NN101\n\nName,ID\n" + ROWS,
        "Name,ID\n" + ROWS + "Total,21006\nAverage,7002\nMax,\n",
        "Name,ID\n" + ROWS + "Printed on 2 March\n",
        "Name,ID\n" + ROWS + "Ask the office about changes.\n",
        "Name,Kennziffer\n" + ROWS,
        "Nimi,Tunnus\n" + ROWS + "Total,3",
        "Kurssi,NN101\nNimi,Tunnus\n" + ROWS,
        "7001,Ann Lee,Student\n7002,Bob Ray,Student\n7003,Max Sum,Student",
        table("#,Nimi,Pisteet,Tunnus", [1, 2, 3], NAMES, [71, 100, 9.5], IDS),
        table(
            "Nro,Nimi,Syntynyt,Tunnus", [1, 2, 3], NAMES, ["1.2.2004", "2.2.2004", "3.2.2004"], IDS
        ),
        table("Nimi,Vuosi,Tunnus", NAMES, [2024, 2024, 2025], IDS),
        table("Name,ID,Lab 1", NAMES, IDS, [7, 8, 9]) + "\n,,24",
        table("Name,ID,Lab 1", NAMES, IDS, [7, 8, 9]) + "\nMittelwert,,8\nMax,,9\n,Count,3",
    ],
)
def test_the_ids_are_found_among_titles_totals_and_other_numbers(text):
    assert read(text).ids == IDS


def test_what_was_left_out_or_guessed_is_said():
    found = read("Lab group A\nNimi,Tunnus\n" + ROWS + "Total,3")
    assert [x.name for x in found.students] == NAMES
    assert [x.line for x in found.students] == [3, 4, 5]
    assert found.remarks == (
        'The ids are taken from "Tunnus", going by its values.',
        "Left out: line 1 (a title) and line 6 (a total).",
    )
    assert "Kennziffer" in read("Kennziffer\n7001\n7002").remarks[0]


def test_a_student_may_be_called_like_a_total():
    found = read("First name,Last name,ID\nAnn,Lee,7001\nMax,Sum,7002\nMin,Mean,703")
    assert found.ids == ["7001", "7002", "703"]


def test_namesakes_go_by_their_addresses():
    found = read("name,email\nAnn,a@x.edu\nAnn,b@x.edu\nBob,c@x.edu")
    assert found.ids == ["a@x.edu", "b@x.edu", "c@x.edu"]
    assert (found.find("Ann"), found.find("bob").id) == (None, "c@x.edu")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "lists no students"),
        ("Name,ID\n", "lists no students"),
        ("Lee, Ann\nDoe, Zoe", "one student or several"),
        ("7001,7002,7003", "one student or several"),
        ("s1,s2\ns3,s4", "one student or several"),
        ("Lab group A\ns1\ns2", "a title or a student"),
        ("tunnus\n7001\n7002\n7003", "a title or a student"),
        ("s1\nS1", '"S1" twice, in line 1 and line 2'),
        ("Name,ID,Email\nAnn,7001,a@x.edu\nBob,7001,b@x.edu", "twice"),
        ("id,name\ns1,Ann\n,Bob", 'line 3: "Bob" has nothing under "id"'),
        ("Name,ID\n" + ROWS + "Zoe Doe,", 'line 5: "Zoe Doe" has nothing under "ID"'),
        ("Name,ID\n" + ROWS + "Ana María de la Cruz Jr.,", "line 5: .* has nothing under"),
        ("Name,ID\n" + ROWS + "Max,", "line 5"),
        ("Name,ID\nAnn,7001\nRay, Bob,7002", "line 3: there are more cells than headings"),
        ("Name,ID\n" + ROWS + "Zoe Doe,#N/A", "line 5: .* has nothing under"),
        ("id\n7001\n#REF!\n7002", "line 3: .* has nothing under"),
        ("id\n1.23457E+11\n1.23458E+11", "has rounded the id"),
        (table("Nimi,Tunnus,Koodi", NAMES, IDS, [5551, 5552, 5553]), '"Tunnus" and "Koodi" could'),
        (table("Vorname,Nachname,Punkte", "ABC", "DEF", [7, 8, 9]), "no column looks like ids"),
        ("\n".join(f"s{k}" for k in range(2001)), "from 0 to 2,000"),
        ("x\n" * 200_000, "number of lines"),
        ("<html><table>", "web page"),
        ("%PDF-1.4", "no kind of table"),
    ],
    ids=lambda text: text[:30],
)
def test_a_doubtful_list_names_the_doubt(text, cause):
    with pytest.raises(NnsimError, match=cause):
        read(text)


def test_columns_are_chosen_by_heading_or_by_number():
    text = table("Etu,Suku,Tunnus,Koodi", "ABC", "DEF", IDS, [5551, 5552, 5553])
    assert read(text, id="tunnus").ids == read(text, id="3").ids == IDS
    assert read(text, id="3", name="Suku+1").students[0].name == "D A"
    assert read(text, id="3", name="").students[0].name == ""
    assert read(text, id="3").find("5552").id == "7002"
    with pytest.raises(NnsimError, match=r'no column "5". It has "Etu", "Suku"'):
        read(text, id="5")


def test_a_workbook_keeps_its_ids_and_passes_over_its_cover(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    for title, ids in ("Monday", [7001, "007", 123456789012]), ("Friday", [8001, 8002, 8003]):
        sheet = book.create_sheet(title)
        sheet.append(["Students"])
        sheet.merge_cells("A1:C1")
        for row in [("Name", "Kennziffer", "Note"), *zip(NAMES, ids, ["a\nb"] * 3, strict=True)]:
            sheet.append(row)
    book.save(path := tmp_path / "class.xlsx")
    found = read_class_list(path)
    assert found.ids == ["7001", "007", "123456789012"]
    assert found.remarks[0] == 'Of 3 sheets, "Monday" is read.'
    assert read_class_list(path, Columns(sheet="Friday")).ids == ["8001", "8002", "8003"]


@pytest.mark.parametrize(
    "text",
    [
        "007\nzoë\n",
        "\ufeffID\r\n007\r\n\r\n zoë \r\n",
        "Lab group A;;\n;;\nName;Student ID;Year\nLee, Ann;007;1\nDoe, Zoë;zoë;1\n",
        'First name,Surname,"ID number"\nAnn,Lee,007\nZoë,Doe,zoë\n',
        "E-mail address\n007\nzoë\n",
        "sep=;\nusername;name\n007;Ann\nzoë;Zoë",
        "name\tstudent_id\nAnn\t007\nZoë\tzoë",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_class_list_as_people_save_it(text, encoding, tmp_path):
    (tmp_path / "class.csv").write_bytes(text.encode(encoding))
    assert read_class_list(tmp_path / "class.csv").ids == ["007", "zoë"]
