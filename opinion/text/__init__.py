"""Text to tokens: cleaning, clauses, negation, passages and language detection."""
