"""The recommenders' tables, and how each is recognised."""
