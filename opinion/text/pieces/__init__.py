"""From a text to its pieces between spaces, and from each piece to plain words and marks."""
