"""Items or classified ads, from a log of events."""
