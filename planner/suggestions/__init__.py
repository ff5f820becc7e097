"""For a message that was not planned: the likeliest functions, filled with what the message gives."""

from planner.suggestions.suggester import Suggester, Suggestions

__all__ = ["Suggester", "Suggestions"]
