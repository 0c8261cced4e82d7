"""Incan Gold in Numba kernels: its rules, its search, and its traversal."""
