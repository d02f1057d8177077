from dataclasses import replace

from .classes import ESSAY, PLAIN, all_words, choose, essays, marking, words, work

SHARED = (
    "one neuron cuts the plane with a straight line and the true cases of this gate "
    "lie in opposite corners of the square"
)


def marked_passages(text):
    block, found = text.document().firstBlock(), []
    for part in block.textFormats():
        if part.format.fontUnderline():
            found.append(block.text().encode("utf-16-le")[2 * part.start :][: 2 * part.length])
    return [x.decode("utf-16-le") for x in found]


def test_each_pair_stands_side_by_side_with_what_it_shares_marked(me, pages, tmp_path):
    one = work("s3", {ESSAY: "Short.", PLAIN: "4"})
    works = {
        "s1": work("s1", {ESSAY: f"🙂 <b>Well:</b> {SHARED}"}),
        "s2": work("s2", {ESSAY: f"{SHARED}, as I see it."}),
        "s3": one,
        "s4": replace(one, attempt=replace(one.attempt, student="s4")),
        "s5": work("s5", {ESSAY: "Another thought."}),
    }
    desk = pages("Compare (2)", marking(tmp_path, works))
    assert (words(me, "compare_left"), words(me, "compare_right")) == ("Name3", "Name4")
    assert words(me, "compare_summary").startswith("Both files began as copies of the same work.")
    assert words(me, "compare_5_remark") == "the same wrong answer"
    choose(me, "compare_pairs", 1)
    assert words(me, "compare_summary").startswith("The answers to task 4 share many words")
    assert words(me, "compare_4_left_words").startswith("🙂 <b>Well:</b>")
    for side in ("left", "right"):
        assert marked_passages(me.find(f"compare_4_{side}_words")) == [SHARED]
    assert "Name5" not in all_words(me) and "copied" not in all_words(me)
    assert me.find("compare_4_left").parent().y() < me.find("compare_1_left").parent().y()
    asked = []
    desk.open_asked.connect(lambda row, task: asked.append(row.name))
    me.click("compare_right_open")
    assert asked == ["Name2"]
    me.tab("By task")
    me.choose("by_task_student", "Name4")
    me.click("by_task_compare")
    assert words(me, "compare_right") == "Name4"


def test_a_class_with_no_pair_is_told_so(me, pages, tmp_path):
    pages("Compare", essays(tmp_path, 2))
    assert words(me, "marks_compare_empty").startswith("No two files")
