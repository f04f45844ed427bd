"""A phrase to the one of a set of names that it means: a passion, or a feature of venues."""
