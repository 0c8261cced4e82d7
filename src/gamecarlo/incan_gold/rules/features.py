"""A position of Incan Gold as inputs for a network, the same for 2 to 8 players."""

from typing import Any

import numpy as np

from gamecarlo._checks import Array

FEATURES = 32  # the number of inputs


def features(position: Any, rounds_left: Any) -> tuple[Any, ...]:
    """Describe a position by `FEATURES` floats, each scaled to a size of about 1.

    `rounds_left` counts the rounds after this one. The body is plain arithmetic on the
    position's fields, so it works on arrays of positions, and Numba can compile it.
    The shipped networks depend on the order and the scale of every feature.
    """
    players = position.players
    rivals = position.rivals
    lead = position.lead
    lead_inside = position.lead_inside
    lead_outside = position.lead_outside
    lead_scale = players / 40  # more players share the gems, so leads are smaller
    last_round = 1.0 * (rounds_left == 0)
    someone_left = 1.0 * (rivals < players - 1)
    # What I would bank by leaving alone.
    at_stake = position.haul + position.path + position.artifacts
    # My lead over those inside, if I left alone and they left with the same haul.
    gap = (lead_inside + position.path + position.artifacts) * (rivals > 0)
    return (
        # Who is playing, and who is still inside.
        2 / players,
        1.0 * (players == 2),
        rivals / 4,
        1 / (1 + rivals),
        1.0 * (rivals == 0),
        someone_left,
        # How much of the game is left.
        rounds_left / 2,
        last_round,
        1.0 * (rounds_left == 1),
        # What is on the table.
        position.haul / 15,
        position.path / 5,
        position.artifacts / 8,
        position.hazards / 3,
        # What the next card may cost or bring.
        position.risk * 5,
        position.risk * at_stake / 3,
        position.gems_left / position.cards_left / (1 + rivals) / 2,
        position.cards_left / 20,
        position.artifacts_left / 2,
        1.0 * (position.claimed >= 3),
        # The lead as it stands, and as it would be after leaving.
        lead * lead_scale,
        1.0 * np.sign(lead),
        lead_inside * lead_scale,
        1.0 * np.sign(lead_inside),
        (lead + at_stake) / (8 + abs(lead + at_stake)),
        gap / (4 + abs(gap)),
        someone_left * (lead_outside + at_stake) * lead_scale,
        someone_left * np.sign(lead_outside + position.haul),
        # In the last round, the signs of those leads decide the game.
        last_round * np.sign(lead),
        last_round * np.sign(lead + at_stake),
        last_round * someone_left * np.sign(lead_outside + at_stake),
        last_round * np.sign(gap),
        last_round * lead / (10 + abs(lead)),
    )


def position_features(position: Any, rounds: int) -> Array:
    """The features in a game of so many rounds, as float32.

    The shape is (FEATURES,) for one position, and (n, FEATURES) for n at once.
    """
    values = np.array(features(position, rounds - position.round), np.float32)
    return np.moveaxis(values, 0, -1)
