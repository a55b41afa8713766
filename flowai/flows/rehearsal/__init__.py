"""Conversations on the real engine, held in memory: the terminal chat, the simulator, flow tests and replay."""
