"""Statistics on counts and ratings: tests of proportions, rises, trends and regression."""
