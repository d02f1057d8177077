import pytest

from nnsim.text.phrases import NO_BREAK, with_whole_formulas, with_whole_points


@pytest.mark.parametrize(
    ("keep", "wanted"),
    [
        (with_whole_points, "z = 0 at (1.5,~−2,~3), for samples 1, 2 (or 3, 4)"),
        (with_whole_formulas, "z~=~0 at (1.5,~−2,~3), for samples 1, 2 (or 3, 4)"),
    ],
)
def test_a_line_may_end_within_a_list_but_not_within_a_point(keep, wanted):
    assert keep(wanted.replace("~", " ")) == wanted.replace("~", NO_BREAK)
