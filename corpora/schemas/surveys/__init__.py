"""Surveys and tickets: their further header rows, their scores, and their questions."""
