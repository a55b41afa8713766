"""A session's stay with AI agents, as a state machine.

A turn is a series of steps, each one call to the model or to a tool. The engine asks for a step with `PromptAgent`, and
its result comes back as an event that names it. So all that has been done is in the session, and nothing is done twice.
"""
