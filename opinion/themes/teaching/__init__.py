"""What the user teaches a model: a codebook, labels, and a checked sample."""
