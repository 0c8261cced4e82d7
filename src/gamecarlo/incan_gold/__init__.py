"""A case study: Incan Gold, with its rules, solvers, players and drawings."""

from typing import TYPE_CHECKING

from gamecarlo._lazy import lazy_names

if TYPE_CHECKING:
    from gamecarlo.incan_gold.board.cards import strategy_card, turned_cards
    from gamecarlo.incan_gold.board.match import adviser, play_match
    from gamecarlo.incan_gold.board.rounds import play_round, round_explorer
    from gamecarlo.incan_gold.cfr import incan_gold_cfr
    from gamecarlo.incan_gold.exact.plain import incan_gold_value
    from gamecarlo.incan_gold.exact.solution import IncanGoldSolution, solve_incan_gold
    from gamecarlo.incan_gold.grading import against_exact
    from gamecarlo.incan_gold.learned import (
        learned_policy,
        searching_player,
        shipped,
        train_incan_gold,
    )
    from gamecarlo.incan_gold.rules.game import IncanGold
    from gamecarlo.incan_gold.rules.state import Position
    from gamecarlo.incan_gold.rules_of_thumb import baselines

# Playing a game should not have to wait for matplotlib.
__getattr__, __dir__ = lazy_names(
    __name__,
    {
        "gamecarlo.incan_gold.board.cards": ["strategy_card", "turned_cards"],
        "gamecarlo.incan_gold.board.match": ["adviser", "play_match"],
        "gamecarlo.incan_gold.board.rounds": ["play_round", "round_explorer"],
        "gamecarlo.incan_gold.cfr": ["incan_gold_cfr"],
        "gamecarlo.incan_gold.exact.plain": ["incan_gold_value"],
        "gamecarlo.incan_gold.exact.solution": [
            "IncanGoldSolution",
            "solve_incan_gold",
        ],
        "gamecarlo.incan_gold.grading": ["against_exact"],
        "gamecarlo.incan_gold.learned": [
            "learned_policy",
            "searching_player",
            "shipped",
            "train_incan_gold",
        ],
        "gamecarlo.incan_gold.rules.game": ["IncanGold"],
        "gamecarlo.incan_gold.rules.state": ["Position"],
        "gamecarlo.incan_gold.rules_of_thumb": ["baselines"],
    },
)

__all__ = [
    "IncanGold",
    "IncanGoldSolution",
    "Position",
    "adviser",
    "against_exact",
    "baselines",
    "incan_gold_cfr",
    "incan_gold_value",
    "learned_policy",
    "play_match",
    "play_round",
    "round_explorer",
    "searching_player",
    "shipped",
    "solve_incan_gold",
    "strategy_card",
    "train_incan_gold",
    "turned_cards",
]
