"""The part of the app that writes: files that are dropped on it, edits to themes, and labels."""
