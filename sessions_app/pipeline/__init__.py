"""A message's way through: `intake` stores it, `turns` runs the flow, `delivery` sends the replies."""
