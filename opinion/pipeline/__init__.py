"""The passes of `train` and `update`: reading, learning and scoring."""
