"""Conversations: the sessions in Redis, the pipeline that runs them, and their history in PostgreSQL."""
