"""Cells to values: text, numbers, dates and ratings."""
