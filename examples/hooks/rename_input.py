"""Let code written for Semantic Kernel call `web.get` with `INPUT`."""

from planner import Call, Hooks

hooks = Hooks()


@hooks.function_invoking
async def rename(call: Call) -> None:
    if call.direct and call.function.name == "web.get" and "INPUT" in call.arguments:
        call.arguments.setdefault("url", call.arguments.pop("INPUT"))
