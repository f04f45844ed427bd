"""What the API replies: the bodies, and the description of their rows."""
