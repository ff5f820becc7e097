"""The catalog: every skill's functions by name, and which of them a caller may use."""

import difflib
from collections.abc import Collection, Iterable, Mapping

from planner.context import Context
from planner.functions.definition import Function
from planner.functions.openers import Opener
from planner.functions.skill import Skill
from planner.options import Options


class Catalog:
    def __init__(self, skills: Iterable[Skill]) -> None:
        self.skills = list(skills)
        self._version = -1
        self._functions: dict[str, Function] = {}
        self._restricted: list[Function] = []
        self._openers: dict[str, Opener] = {}
        self._refresh()

    @property
    def version(self) -> int:
        """Changes whenever a skill's functions do."""
        return sum(skill.version for skill in self.skills)

    @property
    def functions(self) -> Mapping[str, Function]:
        self._refresh()
        return self._functions

    @property
    def openers(self) -> Mapping[str, Opener]:
        """By their function's name."""
        self._refresh()
        return self._openers

    def _refresh(self) -> None:
        version = self.version
        if self._version == version:
            return
        functions: dict[str, Function] = {}
        for skill in self.skills:
            for function in skill.functions:
                if functions.setdefault(function.name, function) is not function:
                    raise ValueError(f"Two functions are named {function.name}. Rename one, or its skill.")
        self._functions = functions
        self._restricted = [function for function in functions.values() if function.roles is not None]
        self._openers = {name: function.opens for name, function in functions.items() if function.opens}
        self._version = version

    def validate(self, options: Options) -> None:
        """Raise `ValueError` if an option names a function or a skill that does not exist."""
        self._check_names("included_functions", options.included_functions, self.functions)
        self._check_names("excluded_functions", options.excluded_functions, self.functions)
        self._check_names("excluded_skills", options.excluded_skills, {skill.name for skill in self.skills})

    def _check_names(self, option: str, names: Iterable[str], known: Collection[str]) -> None:
        changing = {skill.name for skill in self.skills if skill.changing}
        for name in names:
            if name not in known and name.rpartition(".")[0] not in changing:
                raise ValueError(f"{option}: there is no {name!r}.{did_you_mean(name, known)}")

    def excluded(self, options: Options) -> set[str]:
        """The functions that are switched off."""
        names = set(options.excluded_functions)
        for skill in self.skills:
            if skill.name in options.excluded_skills:
                names.update(function.name for function in skill.functions)
        return names

    def barred(self, options: Options, context: Context) -> set[str]:
        """The functions that are switched off, or not for this caller."""
        self._refresh()
        return self.excluded(options) | {function.name for function in self._restricted if not function.allows(context)}


def did_you_mean(name: str, known: Iterable[str]) -> str:
    close = difflib.get_close_matches(name, list(known), n=1)
    return f" Did you mean {close[0]!r}?" if close else ""
