"""Answers as pages: the app, the report, and the templates and charts that they share."""
