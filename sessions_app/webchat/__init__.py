"""The web chat's page and socket. `docs/webchat.md` describes the protocol."""
