"""Answers in a terminal: commands, options and printing."""
