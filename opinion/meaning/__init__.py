"""What words mean: the lexicon, WordNet's relations, the matcher and wishes."""
