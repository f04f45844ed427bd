"""Questions to a model, and their answers as rows and notices."""
