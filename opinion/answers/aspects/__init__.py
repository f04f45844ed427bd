"""Questions about aspects: how products fare on each, and which complaints grew."""
