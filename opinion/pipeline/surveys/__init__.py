"""What a run adds to a survey beside its texts."""
