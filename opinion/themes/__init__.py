"""Themes: the specific complaints and praises that many reviews share."""
