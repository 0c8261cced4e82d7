"""Figures and widgets for Incan Gold."""
