"""Answers as pages: the report, its templates and its charts."""
