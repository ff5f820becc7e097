"""A request's life, from goal to receipt."""
