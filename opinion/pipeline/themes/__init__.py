"""Themes and aspects in a run: learning them, renewing them, and keeping the user's."""
