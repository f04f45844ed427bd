"""What the reviewer said, in a cell that holds more: a reply, a form or a scorecard."""
