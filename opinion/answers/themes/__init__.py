"""Questions about themes: which there are, which grew, and where products differ."""
