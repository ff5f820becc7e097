"""Plans that are confirmed once, and run on a schedule or an event."""
