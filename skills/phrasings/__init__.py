"""How people ask for the built-in functions, and how their people, dates and reasons are found in a message."""
