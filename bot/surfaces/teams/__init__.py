"""Microsoft Teams, on the `teams` extra."""
