"""What an operator needs: who gets in, keys, metrics and privacy."""
