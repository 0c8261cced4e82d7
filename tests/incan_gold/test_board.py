import pytest

from gamecarlo import exact, games, show

SMALL = games.IncanGold(2, 2, (1, 4, 7), (2, 2), (5, 5))


@pytest.mark.parametrize("rivals", [1, 7])
def test_a_reader_plays_all_five_rounds(rivals):
    report, row = show.play_match([lambda at: 0.2] * rivals, rng=1).children
    stay, leave, again = row.children
    stay.click()
    while not leave.disabled:
        leave.click()
    assert "Round 5" in report.value and "Most points" in report.value
    assert "you left" in report.value or "you, rival" in report.value
    again.click()
    assert "Round 2" not in report.value and not stay.disabled


def test_a_failing_rival_is_reported():
    report, row = show.play_match([lambda at: "<b>"], rng=1).children
    row.children[0].click()
    assert "rival 1 failed" in report.value and "<b>" not in report.value


def test_the_adviser_reads_the_form():
    solution = exact.solve_incan_gold(SMALL)
    cards, left, lead, round_, *_, report = show.adviser(solution).children
    cards.value, left.value, lead.value, round_.value = "4, Snake, 1", 1, -1, 2
    at = SMALL.position([4, "snake", 1], rivals_left_after=1, lead=-1, round=2)
    assert str(solution.advice(at)) in report.value
    cards.value = "4 <i> 1"
    assert "&lt;i&gt;" in report.value and "in place 2" in report.value
