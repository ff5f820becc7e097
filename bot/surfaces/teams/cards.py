"""Replies as Adaptive Cards 1.5. All words are in text runs, which Teams never reads as Markdown or mentions."""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, assert_never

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
from bot.surfaces.teams.client import Json, Posting
from planner.text import Language, tr, worded

CARD = "application/vnd.microsoft.card.adaptive"
VALUE = "deskhand_value"
ON_HOME = "deskhand_home"
"""Keys of a button's data. Teams puts each field's entry beside them, by its name."""
SUBMIT = "submit"
CLOSE = "close"
_MESSAGE = 28_000
"""Characters of JSON. Teams takes 100 KB, counted in UTF-16."""
_RUN = 2000
_CELL = 200
_COLUMNS = 20
_BUTTONS_IN_A_ROW = 5
_SUMMARY = 100
_NO_BREAK_SPACE = "\u00a0"


def postings(reply: Reply, language: Language, on_home: bool = False) -> list[Posting]:
    """One card, or as many as it takes to lose nothing. Buttons and fields stay with the words just before them."""
    bodies: list[list[Json]] = [[]]
    size = 0
    for element in _Drawing(language, on_home).of(reply):
        can_begin_a_card = element["type"] in ("RichTextBlock", "Table") and bodies[-1]
        if can_begin_a_card and size + _size(element) > _MESSAGE:
            bodies.append([])
            size = 0
        bodies[-1].append(element)
        size += _size(element)
    return [Posting(_summary(body), attachment(body)) for body in bodies]


def form_card(form: Form, language: Language, entered: Mapping[str, Any], errors: Mapping[str, str]) -> Posting:
    """With what has been entered so far, and what is wrong with it."""
    body = _Drawing(language, entered=entered, errors=errors).of(form)
    submit = _action(worded(form.submit, language), SUBMIT, form.name)
    close = _action(worded(form.close, language), CLOSE, form.name) | {"associatedInputs": "none"}
    return Posting(_summary(body), attachment([*body, {"type": "ActionSet", "actions": [submit, close]}]))


def attachment(body: list[Json]) -> Json:
    card = {"type": "AdaptiveCard", "version": "1.5", "body": body, "msteams": {"width": "Full"}}
    return {"contentType": CARD, "content": card}


@dataclass(frozen=True)
class _Drawing:
    language: Language
    on_home: bool = False
    entered: Mapping[str, Any] = field(default_factory=dict)
    errors: Mapping[str, str] = field(default_factory=dict)

    def of(self, reply: Reply) -> list[Json]:
        heading = _lines(worded(reply.heading, self.language), weight="Bolder")
        body = [element for block in reply.blocks for element in self._draw(block)]
        return [*heading, *body, *_lines(worded(reply.footer, self.language), size="Small", isSubtle=True)]

    def _draw(self, block: AnyBlock) -> list[Json]:
        language = self.language
        match block:
            case Title():
                title = _lines(block.in_language(language), weight="Bolder", size="Medium")
                return [line | {"spacing": "Large", "separator": True} for line in title]
            case Paragraph() | Excerpt():
                return _lines(block.in_language(language))
            case Rows():
                return [*_tables(block, language), *_lines(worded(layout.rows_shown(block), language))]
            case Grid():
                text = block.in_language(language).replace(" ", _NO_BREAK_SPACE)
                return _lines(text, fontType="Monospace", size="Small")
            case Spreadsheet():
                return _lines(worded(layout.size_of_file(block), language))
            case ItemRow():
                return [*_lines(block.in_language(language)), *self._buttons([block.button])]
            case Buttons():
                return self._buttons(block.buttons)
            case TextField():
                text_input = {"type": "Input.Text", "maxLength": block.most_characters, "isMultiline": block.multiline}
                return self._input(block, text_input, block.initial)
            case DateField():
                return self._input(block, {"type": "Input.Date"}, str(block.initial or ""))
            case SelectField():
                choices = [{"title": worded(label, language), "value": value} for value, label in block.options.items()]
                return self._input(block, {"type": "Input.ChoiceSet", "choices": choices}, block.initial)
        assert_never(block)

    def _buttons(self, buttons: list[Button]) -> list[Json]:
        actions = [_action(worded(one.label, self.language), one.action, one.value, self.on_home) for one in buttons]
        starts = range(0, len(actions), _BUTTONS_IN_A_ROW)
        return [{"type": "ActionSet", "actions": actions[start : start + _BUTTONS_IN_A_ROW]} for start in starts]

    def _input(self, block: FormField, element: Json, initial: str | None) -> list[Json]:
        label = worded(block.label, self.language)
        element |= {"id": block.name, "label": _inert(label)}
        if not block.optional:
            element |= {"isRequired": True, "errorMessage": worded(tr("Please fill this in."), self.language)}
        value = self.entered.get(block.name) if self.entered else initial
        if value:
            element["value"] = value
        return [element, *_lines(worded(self.errors.get(block.name, ""), self.language), color="Attention")]


def _action(title: str, verb: str, value: str, on_home: bool = False) -> Json:
    data = {VALUE: value, ON_HOME: True} if on_home else {VALUE: value}
    return {"type": "Action.Execute", "title": title, "verb": verb, "data": data}


def _lines(text: str, **style: object) -> list[Json]:
    """A block for each line, since a text run cannot hold a line break."""
    blocks = []
    follows_a_line = False
    for line in text.splitlines():
        indent = len(line) - len(line.lstrip(" "))
        line = _NO_BREAK_SPACE * indent + line[indent:] if line.strip() else ""
        for start in range(0, len(line), _RUN):
            block = _text(line[start : start + _RUN], **style)
            blocks.append(block | {"spacing": "None"} if follows_a_line else block)
        follows_a_line = bool(line)
    return blocks


def _text(text: str, **style: object) -> Json:
    return {"type": "RichTextBlock", "inlines": [{"type": "TextRun", "text": _inert(text), **style}]}


def _inert(text: str) -> str:
    """Even in a text run, a card would work out {{DATE(...)}}."""
    return text.replace("{{", "{\u200b{")


def _tables(block: Rows, language: Language) -> list[Json]:
    """As many as it takes, each with the headings."""
    cells = [row[:_COLUMNS] for row in block.table.cells_in(language, block.most)]
    numeric = block.table.numeric[:_COLUMNS]
    widths = [min(max(*map(len, column), 3), 30) + 3 for column in zip(*cells, strict=True)]
    columns = [
        {"width": width, "horizontalCellContentAlignment": "Right" if is_numeric else "Left"}
        for width, is_numeric in zip(widths, numeric, strict=True)
    ]
    headings = _row(cells[0], weight="Bolder")
    parts = [[headings]]
    size = 0
    for row in map(_row, cells[1:]):
        if len(parts[-1]) > 1 and size + _size(row) > _MESSAGE - 2 * _size(headings):
            parts.append([headings])
            size = 0
        parts[-1].append(row)
        size += _size(row)
    return [{"type": "Table", "columns": columns, "rows": part} for part in parts]


def _row(texts: Iterable[str], **style: object) -> Json:
    shown = [text if len(text) <= _CELL else f"{text[:_CELL]}…" for text in texts]
    return {
        "type": "TableRow",
        "cells": [{"type": "TableCell", "items": [_text(text or "–", **style)]} for text in shown],
    }


def _size(element: Json) -> int:
    return len(json.dumps(element, separators=(",", ":")))


def _summary(body: list[Json]) -> str:
    """The first line, without any character that could make a link or a mention."""
    first = next((element["inlines"][0]["text"] for element in body if "inlines" in element), "Deskhand")
    return re.sub(r"[^\w ,'’“”„«»¿¡!?.:()-]|_|[.:](?=\S)", " ", first[:_SUMMARY]).strip() or "Deskhand"
