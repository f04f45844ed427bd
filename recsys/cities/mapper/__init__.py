"""The passion mapper: from the wishes of a request to the passions of any list."""
