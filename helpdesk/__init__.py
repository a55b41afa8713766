"""People: queues, tickets and the attendants who answer them."""
