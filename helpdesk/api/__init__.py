"""All that the desk does, over HTTP."""
