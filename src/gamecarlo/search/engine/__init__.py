"""The compiled search: one source, for any rules, on any processor.

The search itself is plain Python on arrays of 32-bit integers. Read it in this order:
`interface` names the arrays and says what a game must provide, `tree` holds the four
steps of MCTS, and `kernels` the loops round them. `integers` has the random numbers.

`simple_rules` builds all that the search needs from an IntegerGame's four functions.

The rest runs that source. `linking` joins it to one game's rules. `cpu` and `cuda`
compile the result with Numba, `translation` turns it into WGSL for `webgpu` and into
JavaScript for the book's page, and `interpreter` runs it as it is. `forest` shares a
budget among many trees, and `pacing` cuts their work into launches.
"""
