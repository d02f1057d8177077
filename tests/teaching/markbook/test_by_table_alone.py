"""A lecturer who has the command and a spreadsheet, and never opens the window."""

import csv
import json
import zipfile
from pathlib import Path

import pytest

from nnsim.cli import main
from tests import course_sites

from .handed_in import PEOPLE, answer_is, corrected_file, download, folder_of, work

LIST = "--students list.csv"


@pytest.fixture
def mark(tmp_path, monkeypatch, capsys):
    """Gives the JSON, or else the text or the complaint."""
    monkeypatch.chdir(tmp_path)
    Path("lab.nnsim").write_text(corrected_file())
    course_sites.moodle_participants(Path("list.csv"), PEOPLE)
    download(Path("in.zip"))

    def run(flags, folder="in.zip", text=False):
        failed = main(["mark", "lab.nnsim", folder, *flags.split(), *([] if text else ["--json"])])
        printed = capsys.readouterr()
        return printed.err if failed else printed.out if text else json.loads(printed.out)

    return run


def typed(source, target, *rows, without=()):
    """`rows` are the changes to the first rows."""
    with Path(source).open(encoding="utf-8-sig", newline="") as stream:
        old = list(csv.DictReader(stream))
    new = [row | (rows[k] if k < len(rows) else {}) for k, row in enumerate(old)]
    headings = [x for x in new[0] if not x.endswith(without)]
    Path(target).parent.mkdir(exist_ok=True)
    with Path(target).open("w", encoding="utf-8", newline="") as stream:
        writer = csv.DictWriter(stream, headings, extrasaction="ignore")
        writer.writeheader()
        writer.writerows(new)


def first(facts, task):
    return facts["submissions"][0]["tasks"][task - 1]


def credited(facts):
    return [x["owner"] if x["counts"] else None for x in facts["submissions"] if x["file"]]


@pytest.mark.parametrize(("task", "one", "other"), [(4, "1", "2"), (5, "0", "0.5")])
@pytest.mark.parametrize("verdict", [0, 0.25, 1])
def test_a_disagreement_stays_in_the_table_until_points_are_typed_beside_it(
    mark, task, one, other, verdict
):
    heading, both = f"task_{task}", "--marks a/marks.csv --marks b/marks.csv"
    mark("-o marks.csv")
    typed("marks.csv", "a/marks.csv", {heading: one})
    typed("marks.csv", "b/marks.csv", {heading: other})
    printed = mark(f"{both} -o all.csv", text=True)
    assert f"{one} (a/marks.csv), {other} (b/marks.csv)" in printed and "To settle it" in printed
    assert first(mark("--marks all.csv -o all.csv"), task) is None
    mark(f"{both} -o all.nnmarks")
    typed("all.csv", "end.csv", {heading: str(verdict)})
    for others in ("", both, "--marks all.nnmarks", "--marks all.csv", "--marks end.csv"):
        assert first(mark(f"{others} --marks end.csv"), task) == verdict
        assert first(mark(f"--marks end.csv {others}"), task) == verdict


def test_two_who_settle_it_differently_disagree_again(mark):
    mark("-o marks.csv")
    for name, points in (("a", "1"), ("b", "2")):
        typed("marks.csv", f"{name}.csv", {"task_4": points})
    mark("--marks a.csv --marks b.csv -o all.csv")
    for name, points in (("a", "1"), ("b", "2")):
        typed("all.csv", f"{name}.csv", {"task_4": points})
    assert first(mark("--marks a.csv --marks b.csv"), 4) is None


@pytest.mark.parametrize(
    ("word", "owner"), [("7001", "7001"), ("7004", "7004"), ("Nobody", None), ("7040", None)]
)
def test_whose_a_file_is_can_be_typed_and_stays_said(mark, word, owner):
    download(Path("in.zip"), s1=work("7004"))
    assert '"owner"' in mark(f"{LIST} -o marks.csv", text=True)
    assert ",owner" in Path("marks.csv").read_text(encoding="utf-8")
    typed("marks.csv", "said.csv", {"owner": word})
    facts = mark(f"{LIST} --marks said.csv -o again.csv")
    assert credited(facts)[0] == owner and len(facts["notes"]) == (word == "7040")
    assert mark(f"{LIST} --marks again.csv")["submissions"] == facts["submissions"]


def test_the_attempt_that_counts_can_be_typed_and_stays_said(mark):
    folder_of(Path("two"), {"a.nnsim": work("7001", "One."), "b.nnsim": work("7001", "Two.")})
    assert credited(mark(f"{LIST} -o marks.csv", "two")) == [None, None]
    typed("marks.csv", "said.csv", {}, {"chosen": "Yes"})
    assert credited(mark(f"{LIST} --marks said.csv -o again.csv", "two")) == [None, "7001"]
    assert credited(mark(f"{LIST} --marks again.csv", "two")) == [None, "7001"]


def test_typed_points_are_not_written_over_for_want_of_a_flag(mark):
    assert mark("-o marks.csv") == mark("-o marks.csv")
    typed("marks.csv", "other.csv", {}, {"task_4": "1"})
    typed("marks.csv", "marks.csv", {"task_4": "2"})
    before = Path("marks.csv").read_bytes()
    for flags in ("-o", "--marks other.csv -o", f"{LIST} --gradebook"):
        assert "points that people gave" in mark(f"{flags} marks.csv")
    assert Path("marks.csv").read_bytes() == before
    mark("--marks marks.csv -o all.csv")
    assert first(mark("--marks other.csv -o all.csv"), 4) is None


def test_one_table_serves_all_week_through_second_thoughts_and_a_correction(mark):
    mark("-o marks.csv")
    for points in (2, 0.5):
        typed("marks.csv", "marks.csv", {"task_4": str(points)})
        assert first(mark("--marks marks.csv -o marks.csv"), 4) == points
    Path("lab.nnsim").write_text(corrected_file(half=answer_is(3)))
    facts = mark("--marks marks.csv -o marks.csv")
    assert (first(facts, 4), first(facts, 5)) == (0.5, 0)
    [note] = facts["notes"]
    assert "row 2, 3 and 4: The table has an earlier automatic mark" in note


@pytest.mark.parametrize(
    "change", [{"task_5": "0.5"}, {"task_5": "0", "task_5_comment": "Copied from the board."}]
)
def test_an_overrule_is_taken_from_a_table_cut_down_to_its_points(mark, change):
    mark("-o marks.csv")
    typed("marks.csv", "bare.csv", change, without=("note", "total", "out_of", "to_mark", "flags"))
    assert first(mark("--marks bare.csv"), 5) == float(change["task_5"])


def test_full_points_for_what_is_no_number_are_an_overrule_although_the_total_is_summed(mark):
    download(Path("in.zip"), s1=work("7001", half="three and a half"))
    total = mark("-o marks.csv")["submissions"][0]["total"]
    typed("marks.csv", "marks.csv", {"task_5": "1", "total": str(total + 1)})
    assert first(mark("--marks marks.csv"), 5) == 1


def test_a_comment_that_is_part_of_another_markers_is_kept(mark):
    mark("-o marks.csv")
    for name, words in (("a", "Not clear"), ("b", "clear")):
        typed("marks.csv", f"{name}.csv", {"task_4_comment": words})
    facts = mark("--marks a.csv --marks b.csv")
    assert facts["submissions"][0]["comments"][3] == "Not clear\nclear"


def test_reports_replace_reports_and_never_a_download(mark):
    before = download(Path("late.zip")).read_bytes()
    assert "holds labs" in mark("--feedback late.zip") and Path("late.zip").read_bytes() == before
    assert mark("--feedback back.zip") == mark("--feedback back.zip")


def test_of_two_who_hand_in_one_id_neither_is_sent_its_report_on_a_guess(mark):
    download(Path("in.zip"), s1=work("7002"), s2=work("7002"))
    Path("ids.csv").write_text("7001\n7002\n7003\n")
    printed = mark("--students ids.csv --feedback back.zip --gradebook out.csv", text=True)
    with zipfile.ZipFile("back.zip") as archive:
        assert "send by hand/7002.html" in archive.namelist()
    assert "credited by its id alone" in printed


def test_a_list_that_lacks_all_the_ids_is_remarked_on_once(mark):
    download(Path("in.zip"), **{f"s{k}": work(f"x{k}", "") for k in (1, 2, 3)})
    printed = mark(f"{LIST} --gradebook out.csv", text=True)
    assert "none of the files' ids" in printed and "3 of 5" in printed
    assert "but note" not in printed


def test_a_line_with_no_flag_ends_in_its_file_and_one_with_a_flag_names_the_student(mark):
    folder_of(Path("plain"), {"a.nnsim": work("7001")})
    lines = mark(LIST, "plain", text=True).splitlines()
    assert lines[0].endswith("  a.nnsim") and lines[1].endswith(f"({PEOPLE[1].name})")


def test_a_released_tables_words_for_what_is_no_number_do_not_hinder_an_overrule(mark):
    download(Path("in.zip"), s1=work("7001", half="x"))
    mark("-o marks.csv")
    note = '"x" is not a number. Type one such as 0.5, −2, 1/3 or 1e-3.'
    typed("marks.csv", "marks.csv", {"task_5": "1", "task_5_note": note})
    assert first(mark("--marks marks.csv"), 5) == 1


def test_a_task_can_be_struck_out_for_everyone_in_a_table_that_sums_itself(mark):
    rows = mark("-o marks.csv")["submissions"]
    typed("marks.csv", "marks.csv", *({"task_3": "0", "total": x["total"] - 2} for x in rows))
    assert [x["tasks"][2] for x in mark("--marks marks.csv")["submissions"]] == [0, 0, 0]


def test_copies_are_summed_up_and_flagged_in_the_released_way(mark):
    files = {"a.nnsim": work("7001"), "b.nnsim": work("7001"), "c.nnsim": work("x", half="1")}
    folder_of(Path("plain"), files)
    rows = mark(LIST, "plain")["submissions"][:3]
    mean = sum(x["total"] for x in rows) / 3
    assert f"3 files marked, mean {mean:.3g} of 9, 3 texts" in mark(LIST, "plain", text=True)
    folder_of(Path("plain"), {"d.nnsim": work("x")})
    flags = mark(LIST, "plain")["submissions"][2]["flags"]
    assert [x["kind"] for x in flags] == ["duplicate", "unknown_id"]
