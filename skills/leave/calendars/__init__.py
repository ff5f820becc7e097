"""Leave in people's own calendars: feeds and invitations. Neither gives a type or a reason."""
