"""What real conversations tell a builder: replays against a draft, and traffic by block."""
