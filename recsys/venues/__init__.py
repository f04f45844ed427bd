"""Venues for a taste."""
