"""The calls that teach a model: a codebook, labels, a check, and a language model's help."""
