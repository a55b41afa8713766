"""Everything that FlowAI keeps in Redis about conversations. `docs/architecture.md` lists the keys."""
