import time

import pytest

from nnsim.text.markdown import to_html


@pytest.mark.parametrize(
    "text",
    ["$5 and $6", "2*3*4", "x**2 + y**2", "w₁*x₁ + w₂*x₂", "w_1_2", "![a](b.png)", "[a](http://b)"],
)
def test_sums_prices_links_and_pictures_stay_as_typed(text):
    assert to_html(text) == f"<p>{text}</p>"


def test_bold_may_touch_the_next_letter():
    assert to_html("**W**x") == "<p><strong>W</strong>x</p>"
    assert to_html("很**重要**的") == "<p>很<strong>重要</strong>的</p>"


@pytest.mark.parametrize("links", [False, True])
def test_html_is_only_text(links):
    assert to_html("<img src=a>", links) == "<p>&lt;img src=a&gt;</p>"


@pytest.mark.parametrize("piece", ["*a ", "[", "> ", "- ", "`a``", "**a*", "|a\n|-\n", "&"])
def test_a_long_run_of_punctuation_is_parsed_quickly(piece):
    start = time.process_time()
    to_html(piece * (20_000 // len(piece)))
    assert time.process_time() - start < 2


def test_a_vast_table_stays_text():
    head = "|a" * 200 + "\n" + "|-" * 200 + "\n"
    assert "<td>" in to_html(head + "b\n")
    assert "<td>" not in to_html(head + "b\n" * 300)
