"""Cities for passions."""
