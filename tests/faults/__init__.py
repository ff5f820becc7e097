"""Real server processes on loopback, and ways to break them and what they depend on."""
