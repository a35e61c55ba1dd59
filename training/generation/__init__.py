"""Makes the rows that a model writes for: from a split, a table, or what a user typed."""
