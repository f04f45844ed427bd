"""The recommenders in a terminal."""
