"""What each page shows: the answers to a few questions, for the state in its address."""
