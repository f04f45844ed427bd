"""What is known of words: their sides, their dictionary entries, and which say the same."""
