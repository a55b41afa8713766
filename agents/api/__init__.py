"""Agents, providers, articles and stays, over HTTP."""
