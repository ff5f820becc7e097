"""The two skills that this package's modules add their functions to."""

from planner import Skill

leave = Skill("leave")
hr = Skill("hr")
