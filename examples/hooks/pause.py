"""Ask before each page is fetched. The pause is part of the stored run, so it outlasts a restart."""

from planner import Call, Hooks

hooks = Hooks()


@hooks.function_invoking
async def ask_first(call: Call) -> None:
    if call.function.name == "web.get" and not call.direct:
        call.pause(f"fetch {call.arguments['url']}?")
