"""Learning themes from a sample of reviews."""
