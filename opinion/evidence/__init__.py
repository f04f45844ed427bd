"""What the stored reviews say of a topic: mentions of words, tallies of verdicts, and quotes."""
