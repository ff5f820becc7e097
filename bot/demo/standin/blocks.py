"""Block Kit as Slack reads it: what breaks a limit, what a person sees, and who gets pinged."""

import json
import re
from collections.abc import Iterator
from typing import Any

from slack_sdk.errors import SlackObjectFormationError
from slack_sdk.models.blocks import Block

Json = dict[str, Any]

MESSAGE_BLOCKS = 50
VIEW_BLOCKS = 100
MESSAGE_CHARACTERS = 11_000  # of the blocks as compact JSON, the strictest reading of an undocumented limit

_TOKEN = re.compile(r"<(?:!(?:channel|here|everyone|subteam\^\w+)|@[UW]\w+)(?:\|[^<>]*)?>")
_BARE = re.compile(r"(?<![\w.])@(?:here|channel|everyone)\b")
_LINES = {"rich_text_section", "rich_text_quote", "rich_text_preformatted"}
_MENTIONS = {"user": "<@{user_id}>", "broadcast": "<!{range}>", "usergroup": "<!subteam^{usergroup_id}>"}


def escape(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def unescape(text: str) -> str:
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


def walk(node: Any) -> Iterator[Json]:
    """Every object in a piece of Block Kit, parents first."""
    if isinstance(node, dict):
        yield node
        node = list(node.values())
    if isinstance(node, list):
        for child in node:
            yield from walk(child)


def buttons(blocks: list[Json]) -> list[tuple[str, Json, Json]]:
    """Each button's label, block and element, in the order that they are drawn."""
    return [
        (unescape(node["text"]["text"]), block, node)
        for block in blocks
        for node in walk(block)
        if node.get("type") == "button"
    ]


def visible(node: Any) -> Iterator[str]:
    """The pieces of text that a person reads, apart from button labels."""
    if isinstance(node, list):
        for child in node:
            yield from visible(child)
    elif isinstance(node, dict):
        kind = node.get("type")
        if kind in ("plain_text", "mrkdwn", "markdown"):
            yield unescape(node["text"])
        elif kind == "table":
            yield from (" | ".join(cell["text"] for cell in row) for row in node["rows"])
        elif kind in _LINES:
            yield "".join(_mention(part) or part.get("text") or part.get("url", "") for part in node["elements"])
        elif kind != "button":
            yield from visible(list(node.values()))


def _mention(node: Json) -> str:
    return _MENTIONS.get(node.get("type", ""), "").format_map(node)


def pings(text: str, blocks: list[Json], *, link_names: bool = False) -> Iterator[str]:
    """The mentions in a message that would notify somebody."""
    yield from _TOKEN.findall(text)
    if link_names:
        yield from _BARE.findall(text)
    for node in walk(blocks):
        if node.get("type") in ("mrkdwn", "markdown"):
            yield from pings(node["text"], [], link_names=not node.get("verbatim"))
        elif _mention(node):
            yield _mention(node)


def too_long(blocks: list[Json]) -> bool:
    return len(json.dumps(blocks, ensure_ascii=False, separators=(",", ":"))) > MESSAGE_CHARACTERS


def block_faults(blocks: Any, most: int) -> Iterator[str]:
    """Why Slack would refuse these blocks."""
    if not isinstance(blocks, list) or not all(isinstance(block, dict) for block in blocks):
        yield "blocks must be a list of objects"
        return
    if len(blocks) > most:
        yield f"{len(blocks)} blocks, and the limit is {most}"
    if _has_repeated("block_id", blocks):
        yield "a block_id is repeated"
    if sum(block.get("type") == "table" for block in blocks) > 1:
        yield "only one table is allowed"
    for index, block in enumerate(blocks):
        try:
            yield from (f"block {index}: {fault}" for fault in _faults_of_block(block))
        except (SlackObjectFormationError, TypeError, KeyError, AttributeError, ValueError) as error:
            yield f"block {index}: {type(error).__name__}: {error}"


def view_faults(view: Any, kind: str) -> Iterator[str]:
    """Why Slack would refuse this modal or Home tab."""
    if not isinstance(view, dict) or view.get("type") != kind:
        yield f"the view's type must be {kind}"
        return
    yield from block_faults(view.get("blocks"), VIEW_BLOCKS)
    for key, most in (("private_metadata", 3000), ("callback_id", 255)):
        if len(view.get(key) or "") > most:
            yield f"{key} is over {most} characters"
    if kind == "modal":
        has_input = any(node.get("type") == "input" for node in walk(view))
        for key, needed in (("title", True), ("submit", has_input), ("close", False)):
            if needed or view.get(key):
                yield from _label_faults(key, view.get(key), 24)


def _has_repeated(key: str, nodes: list[Json]) -> bool:
    ids = [str(node[key]) for node in nodes if key in node]
    return len(ids) != len(set(ids))


def _label_faults(name: str, text: Any, most: int) -> Iterator[str]:
    if not isinstance(text, dict) or text.get("type") != "plain_text" or not 0 < len(text.get("text", "")) <= most:
        yield f"{name} must be plain_text of 1 to {most} characters"


def _faults_of_block(block: Json) -> Iterator[str]:
    """The SDK's own checks, then those that it misses."""
    parsed = Block.parse(block)
    if parsed is None:
        yield f"unknown type {block.get('type')!r}"
        return
    parsed.to_dict()
    nodes = list(walk(block))
    if _has_repeated("action_id", nodes):
        yield "an action_id is repeated"
    if block.get("elements") == []:
        yield "elements is empty"
    if len(block.get("rows", [])) > 100 or any(len(row) > 20 for row in block.get("rows", [])):
        yield "a table has over 100 rows or 20 columns"
    if any(len(field["text"]) > 2000 for field in block.get("fields", [])):
        yield "a field is over 2000 characters"
    for node in nodes:
        yield from _text_faults(node)
        yield from _choice_faults(node)


def _text_faults(node: Json) -> Iterator[str]:
    kind = node.get("type")
    if kind in ("plain_text", "mrkdwn") and not 0 < len(node["text"]) <= 3000:
        yield f"{kind} must have 1 to 3000 characters"
    elif kind in ("text", "raw_text", "markdown") and not node["text"]:
        yield f"{kind} is empty"
    elif kind in ("header", "button"):
        yield from _label_faults(f"{kind} text", node["text"], 150 if kind == "header" else 75)


def _choice_faults(node: Json) -> Iterator[str]:
    kind = node.get("type")
    if kind == "button" and (node.get("value") == "" or node.get("style") not in (None, "primary", "danger")):
        yield "a button has an empty value or an unknown style"
    most_options = 10 if kind == "radio_buttons" else 100
    if "options" in node and not 0 < len(node["options"]) <= most_options:
        yield f"{kind} has {len(node['options'])} options"
    if any(len(option["text"]["text"]) > 75 or len(option["value"]) > 150 for option in node.get("options", [])):
        yield "an option's label is over 75 characters or its value over 150"
    if "initial_option" in node and node["initial_option"] not in options(node):
        yield "initial_option is not one of the options"


def options(element: Json) -> list[Json]:
    return [option for group in element.get("option_groups", [element]) for option in group.get("options", [])]
