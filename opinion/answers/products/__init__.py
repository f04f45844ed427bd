"""Which products are best, and why."""
