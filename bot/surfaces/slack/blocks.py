"""Replies as Block Kit. Words from people, models and tools are always plain text, which cannot ping or link."""

import json
import textwrap
from collections.abc import Iterable
from typing import NamedTuple, assert_never

from bot.runs import layout
from bot.runs.replies import (
    AnyBlock,
    Button,
    Buttons,
    DateField,
    Excerpt,
    Form,
    FormField,
    Grid,
    ItemRow,
    Paragraph,
    Reply,
    Rows,
    SelectField,
    Spreadsheet,
    TextField,
    Title,
)
from bot.surfaces.slack import tables
from bot.surfaces.slack.client import Json
from bot.surfaces.slack.text import escape, pieces, without_links
from planner.text import Language, worded

_SECTION = 2900
_MESSAGE = 8000
"""Characters of JSON. Slack has an undocumented total, seen at about 11,000."""
_BLOCKS = 40
_LABEL = 75
_TITLE = 24
_BUTTONS = 25
_CAN_BEGIN_A_MESSAGE = ("section", "table", "rich_text")


class Posting(NamedTuple):
    """One Slack message. `text` is what its notification shows."""

    text: str
    blocks: list[Json]


def postings(reply: Reply, language: Language) -> list[Posting]:
    """One message, or as many as it takes to lose nothing. Buttons stay with the words just before them."""
    messages: list[list[Json]] = [[]]
    if reply.heading:
        messages[0].append(_heading(worded(reply.heading, language)))
    for block in _drawn(reply.blocks, language):
        if block["type"] in _CAN_BEGIN_A_MESSAGE and not _fits(block, messages[-1]):
            messages.append([])
        messages[-1].append(block)
    texts = [_words_in(blocks) for blocks in messages]
    footer = escape(worded(reply.footer, language))
    if footer:
        messages[-1].append({"type": "context", "elements": [_plain(footer)]})
    texts[-1] = f"{texts[-1]}\n{footer}".strip()
    return [Posting(_notification(text), blocks) for text, blocks in zip(texts, messages, strict=True)]


def home_view(page: Reply, language: Language) -> Json:
    return {"type": "home", "blocks": _drawn(page.blocks, language)}


def form_view(form: Form, language: Language) -> Json:
    return {
        "type": "modal",
        "callback_id": form.name,
        "title": _plain(textwrap.shorten(worded(form.heading, language), _TITLE, placeholder="…")),
        "submit": _plain(worded(form.submit, language)),
        "close": _plain(worded(form.close, language)),
        "blocks": _drawn(form.blocks, language),
    }


def entered_values(state: Json) -> dict[str, str | None]:
    """What was entered in a form or on a message, by the field's name."""
    values = {}
    for block in state.get("values", {}).values():
        for name, entry in block.items():
            option = entry.get("selected_option") or {}
            values[name] = entry.get("value") or entry.get("selected_date") or option.get("value")
    return values


def _drawn(blocks: Iterable[AnyBlock], language: Language) -> list[Json]:
    return [drawn for block in blocks for drawn in _draw(block, language)]


def _draw(block: AnyBlock, language: Language) -> list[Json]:
    match block:
        case Title():
            return [{"type": "header", "text": _plain(block.in_language(language))}]
        case Paragraph() | Excerpt():
            return _sections(block.in_language(language))
        case Rows():
            return [*tables.table_blocks(block, language), *_sections(worded(layout.rows_shown(block), language))]
        case Grid():
            return [tables.grid_block(block, language)]
        case Spreadsheet():
            return _sections(worded(layout.size_of_file(block), language))
        case ItemRow():
            sections = _sections(block.in_language(language))
            sections[0]["accessory"] = _button(block.button, 0, language)
            return sections
        case Buttons():
            elements = [_button(button, number, language) for number, button in enumerate(block.buttons)]
            return [{"type": "actions", "elements": elements[:_BUTTONS]}]
        case TextField():
            element = {"type": "plain_text_input", "max_length": block.most_characters, "multiline": block.multiline}
            return [_input(block, element | _given(initial_value=block.initial), language)]
        case DateField():
            return [
                _input(
                    block, {"type": "datepicker"} | _given(initial_date=block.initial and str(block.initial)), language
                )
            ]
        case SelectField():
            return [_input(block, _select(block, language), language)]
    assert_never(block)


def _plain(text: str) -> Json:
    return {"type": "plain_text", "text": text, "emoji": False}


def _label(text: str, language: Language) -> Json:
    return _plain(worded(text, language)[:_LABEL])


def _heading(text: str) -> Json:
    return {"type": "section", "text": {"type": "mrkdwn", "text": f"*{escape(text)}*", "verbatim": True}}


def _sections(text: str) -> list[Json]:
    return [{"type": "section", "text": _plain(piece)} for piece in pieces(text, _SECTION)]


def _button(button: Button, number: int, language: Language) -> Json:
    """The number is there because no two buttons of a block may have the same action id."""
    element = {
        "type": "button",
        "text": _label(button.label, language),
        "action_id": f"{button.action}:{number}",
        "value": button.value,
    }
    if button.style:
        element["style"] = button.style
    return element


def _input(field: FormField, element: Json, language: Language) -> Json:
    return {
        "type": "input",
        "block_id": field.name,
        "label": _plain(worded(field.label, language)),
        "optional": field.optional,
        "element": element | {"action_id": field.name},
    }


def _select(field: SelectField, language: Language) -> Json:
    options = {value: {"text": _label(label, language), "value": value} for value, label in field.options.items()}
    return {"type": "static_select", "options": list(options.values())} | _given(
        initial_option=options.get(field.initial or "")
    )


def _given(**values: object) -> Json:
    return {key: value for key, value in values.items() if value}


def _fits(block: Json, message: list[Json]) -> bool:
    if not message:
        return True
    if block["type"] == "table" and any(earlier["type"] == "table" for earlier in message):
        return False  # A message can have only one.
    return len(message) < _BLOCKS and len(json.dumps([*message, block], ensure_ascii=False)) <= _MESSAGE


def _words_in(blocks: list[Json]) -> str:
    said = []
    for block in blocks:
        if "text" in block:
            said.append(block["text"]["text"].strip("*"))
        elif block["type"] == "table":
            said.append(escape(tables.words_in(block)))
    return "\n".join(said)


def _notification(text: str) -> str:
    return without_links(text[:3000])[:3500] or "…"
