"""Turn the writer's plain text into Markdown: a title becomes a heading, and bullets become a list."""

import re

from planner import Call, Hooks, Text

hooks = Hooks()


@hooks.function_invoked
async def to_markdown(call: Call) -> None:
    if call.function.name.startswith("writer."):
        # Part by part, so that private text stays private.
        call.result = Text(*(part._replace(text=_markdown(part.text)) for part in Text(call.result).parts))


def _markdown(text: str) -> str:
    text = re.sub(r"^ *[•·–] +", "- ", text, flags=re.MULTILINE)
    return re.sub(r"\A(\w.{0,78}[^\s.,:;])\n+(?=\S)", r"# \1\n\n", text)
