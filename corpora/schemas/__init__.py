"""Review exports and surveys: which column plays which role, and what its cells say."""
