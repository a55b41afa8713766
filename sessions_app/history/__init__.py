"""The journal: what runs and sends leave for PostgreSQL, written in batches, in order and exactly once."""
