"""From an upload to a model: a look at its columns, and a training that can be stopped."""
