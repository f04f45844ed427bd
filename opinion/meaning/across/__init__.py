"""Meaning across languages, from a multilingual model."""
