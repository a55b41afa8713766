"""What is wrong with a flow, or is likely to be, seen beside the rest of its router."""
