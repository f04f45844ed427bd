"""The model folder: its files, safe writes and migrations."""
