"""Other people's skills and hooks: from entry points, modules and prompt folders."""

import sys
from importlib import import_module
from importlib.metadata import entry_points
from pathlib import Path

from bot.settings import BadSetting, Settings
from planner import Hooks, Skill
from planner.prompts import load_skill

GROUP = "deskhand.extensions"


def load(settings: Settings) -> tuple[list[Skill], list[Hooks]]:
    """Each source is a `Skill`, a `Hooks`, or a module, of which every top-level one of those is taken."""
    if settings.modules and str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))
    found: list[object] = []
    sources = [
        *((f"The extension {point.name}", point.load) for point in sorted(entry_points(group=GROUP), key=str)),
        *((f"DESKHAND_MODULES: {name}", lambda name=name: import_module(name)) for name in settings.modules),
        *((f"DESKHAND_PROMPT_SKILLS: {path}", lambda path=path: load_skill(path)) for path in settings.prompt_skills),
    ]
    for name, read in sources:
        try:
            source = read()
        except Exception as error:
            raise BadSetting(
                f"{name} cannot be loaded ({type(error).__name__}: {error}). Mend or remove it."
            ) from error
        parts = [
            part for part in (source, *getattr(source, "__dict__", {}).values()) if isinstance(part, Skill | Hooks)
        ]
        if not parts:
            raise BadSetting(f"{name} has no top-level Skill or Hooks. Add one, or remove it.")
        found += parts
    found = list(dict.fromkeys(found))
    return [part for part in found if isinstance(part, Skill)], [part for part in found if isinstance(part, Hooks)]
