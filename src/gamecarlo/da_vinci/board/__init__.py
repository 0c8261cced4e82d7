"""Figures and widgets for Da Vinci Code."""
