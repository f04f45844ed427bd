"""Needs: reading a request, finding the reviews that speak of it, and scoring products by it."""
