"""The bot file: one router and all that belongs to it, as JSON or YAML."""
