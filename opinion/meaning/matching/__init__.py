"""Free text to the names that it wishes for or rejects: passions, and features of venues."""
