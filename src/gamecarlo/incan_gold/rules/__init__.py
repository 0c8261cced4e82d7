"""The rules of Incan Gold. Nothing here knows how to play well.

Read `game` first: `IncanGold` holds the deck, the number of players and the objective.
Then read `state`: an `IncanGoldState` is one moment of play, and its `child` method is
the rule book. A `Position` sums a state up from one player's side, and is what a policy
looks at. Last, `features` turns a position into the inputs of a network.
"""
