"""Incan Gold solved by backward induction, for one or two players.

Read `recursion` first. It is the whole method in a dozen lines, but suits only a tiny
deck. The other modules reach the same answers for the full deck, by working on arrays.
They can be read in this order:

1. `starts`: what one round hands on to the next, apart from the scores.
2. `positions`: the positions within one round, each with an index.
3. `stage_game`: the 2 x 2 game at a position where both players are inside.
4. `round`: backward induction over those positions. Its loops are in `kernel`.
5. `alone`: the rest of the round for a player whose rival has left.
6. `continuation`: what a lead is worth between rounds. `tables` keeps that in files.
7. `best_play`: the best choice at any position, found when it is asked for.
8. `solution`: `solve_incan_gold`, through which users reach all this. `policies` puts
   many positions at once to a policy that a user has written.

Values are seen from one side, called "I", and the other player is the *rival*. A *lead*
is my banked points less the rival's. Any name that ends in `_prob` or `_probs` holds
probabilities, and one that ends in `_value` or `_values` holds expected payoffs.
"""
