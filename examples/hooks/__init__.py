"""Each module has a `hooks` that the `modules` setting can load."""
