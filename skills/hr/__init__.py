"""What only HR can do."""
