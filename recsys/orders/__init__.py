"""Restaurants for a delivery address."""
