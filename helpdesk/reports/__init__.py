"""What supervisors see: the live board and the reports."""
