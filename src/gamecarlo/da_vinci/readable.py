"""The readable twin of `mcts`: UCT on a newly sampled hand in each simulation."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from typing import Any

from gamecarlo._checks import Seed, whole
from gamecarlo._progress import progress
from gamecarlo.da_vinci.playout import BOLD
from gamecarlo.da_vinci.rules.state import DaVinciState, DaVinciView, Guess
from gamecarlo.da_vinci.rules.tiles import JOKER, Tile
from gamecarlo.da_vinci.settings import Settings, hands_of, settings
from gamecarlo.games import CHANCE, TERMINAL, State
from gamecarlo.search import Search
from gamecarlo.search.readable import (
    MAX_SIMULATIONS,
    Dice,
    Node,
    dice_for,
    merge,
    play_out,
    simulate,
)


def search(view: DaVinciView, simulations: int, how: Settings, dice: Dice) -> Search:
    hands = hands_of(view)
    trees: dict[int | None, Node] = defaultdict(Node)
    moves, finish = how.first_moves(hands), careful if how.careful else play_out
    for _ in progress(range(simulations), "Searching"):
        number = dice.randrange(hands.count)  # suppose that this is the rival's hand
        world = World(hands[number], dice, moves)
        root = trees[None if how.merge_samples else number]
        simulate(root, world, how.exploration, dice, finish, how.depth)
    return merge(trees.values(), moves)


def readable_mcts(
    view: DaVinciView, simulations: int, *, rng: Seed = None, **switches: Any
) -> Search:
    """`mcts` in plain Python with one tree. It takes the same five switches."""
    how, view = settings(**switches), hands_of(view).view
    if how.must_stop:
        view = replace(view, game=replace(view.game, guess_again=False))
    simulations = whole("simulations", simulations, 1, MAX_SIMULATIONS)
    return search(view, simulations, how, dice_for(rng))


@dataclass(frozen=True)
class World(State):
    """A sampled game as the search sees it: sensible moves, and no chance nodes."""

    table: DaVinciState
    dice: Dice = field(compare=False)
    moves: list[Any] | None = None

    @property
    def player(self) -> int:
        return self.table.player

    def actions(self) -> list[Any]:
        view = self.view(self.player)
        if self.moves or view.phase not in ("guess", "again"):
            return self.moves or list(view.actions())
        guesses = [guess for slot in plausible(view) for guess in slot]
        return [*guesses, "stop"] if view.phase == "again" else guesses

    def child(self, action: Any) -> "World":
        table = self.table.child(action)
        if table.player == CHANCE:
            table = table.child(table.sample_chance(self.dice.numpy))
        if table.phase == "place" and len(table.actions()) == 1:
            table = table.child(table.actions()[0])
        return World(table, self.dice)

    def payoffs(self) -> tuple[int, ...]:
        return self.table.payoffs()

    def view(self, player: int) -> DaVinciView:
        return self.table.view(player)


def careful(world: World, dice: Dice) -> World:
    """Play out by guessing at the slot with the fewest values, and stop if unsure."""
    while world.player != TERMINAL:
        view = world.view(world.player)
        if view.phase in ("guess", "again"):
            moves: Any = min(plausible(view), key=len)
            if view.phase == "again" and len(moves) > BOLD:
                moves = ["stop"]
        else:
            moves = view.actions()
        world = world.child(dice.choice(moves))
    return world


def plausible(view: DaVinciView) -> list[list[Guess]]:
    """For each hidden slot, the guesses that one pass each way along its row allows."""
    unseen, found = view.unseen(), []
    for turn in range(1, len(view.rows)):
        player = (view.player + turn) % len(view.rows)
        row = view.rows[player]
        slots = [
            [
                t
                for t in unseen
                if t.colour == slot.colour and t.value not in slot.misses
            ]
            if slot.value is None
            else [slot]
            for slot in row
        ]
        _narrow(slots, 1)
        _narrow(slots[::-1], -1)
        for position in reversed(range(len(row))):
            if not row[position].shown:
                found.append(
                    [Guess(player, position, t.value) for t in slots[position]]
                )
    return found


def _narrow(slots: list[list[Tile]], sign: int) -> None:
    """Drop each number that cannot follow the least that an earlier slot may hold."""
    least = -99
    for tiles in slots:
        tiles[:] = [t for t in tiles if t.value == JOKER or sign * t.rank > least]
        if all(tile.value != JOKER for tile in tiles):
            least = min(sign * tile.rank for tile in tiles)
