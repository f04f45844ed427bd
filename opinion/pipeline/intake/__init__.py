"""From exports to the reviews and products that a run brings: staging, naming and pairing."""
