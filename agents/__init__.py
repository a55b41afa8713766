"""AI agents: the model loop on the `agent` queue."""
