"""The brief: what changed in the latest period, and what to fix first."""
