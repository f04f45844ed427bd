"""Which words praise and which complain: Word2Vec, KMeans, the prior, ridge and the scorer."""
