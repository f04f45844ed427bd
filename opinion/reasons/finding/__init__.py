"""Learning aspects from a sample of reviews."""
