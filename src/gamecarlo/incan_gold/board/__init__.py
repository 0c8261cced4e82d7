"""Figures and widgets for Incan Gold. No other part of the case study draws anything.

`figures` draws still pictures. Of the widgets, read `buttons` first: it is the loop of
buttons and reports in which a reader plays. `match` uses it for a whole game against
any players, and `rounds` for play against the exact solution, which puts a cost on
each choice. `adviser_form` gives that solution's advice for cards that are typed in.
"""
