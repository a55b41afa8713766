"""Channels. Each kind has a gateway that parses, renders and classifies errors, and no more."""
