"""Classified ads for a browsing history."""
