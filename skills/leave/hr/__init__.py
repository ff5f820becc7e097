"""What only HR can do."""

from skills.leave.hr import changes, holidays, trail  # noqa: F401 (importing them adds their functions)
