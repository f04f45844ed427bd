"""What a recommender stores, and what it must neither store nor lose."""
