"""Strip scripts from a fetched page before the next step sees it.

`web.get` drops those of a page that is served as HTML. Markdown, feeds and HTML served as plain text keep theirs.
"""

import re

import nh3

from planner import Call, Hooks

hooks = Hooks()


@hooks.function_invoked
async def strip(call: Call) -> None:
    if call.function.name == "web.get" and re.search(r"<[A-Za-z]", call.result):
        call.result = nh3.clean(call.result)
