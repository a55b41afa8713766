"""Traffic through flows, agents and the desk while processes die and services fail; then a count of the damage."""
