"""Plumbing that every Django app of FlowAI shares."""
