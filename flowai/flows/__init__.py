"""Routers and what they are made of: flows and their versions, endpoints, tools and secrets."""
