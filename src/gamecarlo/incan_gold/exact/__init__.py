"""Backward induction for Incan Gold."""
