"""Search with regret matching."""

from gamecarlo import exact, games, search


def test_the_search_mixes_where_it_must():
    matrix = games.NormalFormGame.zero_sum([[0.8, 0.1], [0.2, 0.4]])
    mixes = search.regret_search(
        games.as_tree(matrix).root(), 8_000, exploration=0.1, rng=0
    )
    assert (
        exact.exploitability(matrix, [list(m.values()) for m in mixes.values()]) < 0.03
    )
