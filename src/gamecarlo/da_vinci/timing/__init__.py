"""How fast the search runs: measured on this machine, and modelled for a GPU."""
