"""The builder's API. Its bodies are the bot file's own specs, so an error has the same path and cause in both."""
