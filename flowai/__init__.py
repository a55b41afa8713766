QUEUES = ("flow", "agent", "helpdesk", "delivery")
