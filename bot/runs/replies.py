"""A reply: a small document in no chat's format and no language. A new kind of block joins `AnyBlock`."""

from collections.abc import Callable, Iterable
from datetime import date
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, Field, model_validator

from planner.text import Language, Table, Text, Wording, tr, worded
from planner.text.language import spoken
from skills.leave.domain.rules import MAX_REASON

ButtonAction = Literal["confirm", "cancel", "choice", "propose", "pick", "form", "all_rows", "spreadsheet"]
"""A `choice` makes its call at once, `propose` shows a card for it, `pick` takes an `Offer`, and `form` opens a form.

The last two send the tables of the message that they name to whoever presses.
"""
PieceChange = Callable[[str], str]
REASON = "reason"
"""The name of the field that takes a reason."""


class Button(BaseModel):
    label: Wording
    action: ButtonAction
    value: str
    style: Literal["primary", "danger"] | None = None


class Block(BaseModel):
    def with_plain_pieces(self, change: PieceChange) -> Self:
        """A block that can hold names or people's own words puts them through `change`."""
        return self


class TextBlock(Block):
    text: Wording

    def in_language(self, language: Language) -> str:
        return worded(self.text, language)

    def with_plain_pieces(self, change: PieceChange) -> Self:
        return self.model_copy(update={"text": Text(self.text).with_plain_pieces(change)})


class Title(TextBlock):
    """Begins a section of a page."""

    kind: Literal["title"] = "title"


class Paragraph(TextBlock):
    kind: Literal["paragraph"] = "paragraph"


class Excerpt(TextBlock):
    """A paragraph of which only the start is drawn. `command` shows all of it."""

    kind: Literal["excerpt"] = "excerpt"
    command: str
    most_lines: int | None = None
    most_characters: int | None = None

    def in_language(self, language: Language) -> str:
        every_line = worded(self.text, language)[: self.most_characters].splitlines()
        shown = every_line[: self.most_lines]
        if len(shown) < len(every_line):
            shown.append(worded(and_more(len(every_line) - len(shown), self.command), language))
        return "\n".join(shown)


class TableBlock(TextBlock):
    """As plain text it is whole."""

    @property
    def table(self) -> Table:
        assert isinstance(self.text, Table)
        return self.text


class Rows(TableBlock):
    kind: Literal["rows"] = "rows"
    most: int | None = None
    """How many a screen shows."""


class Grid(TableBlock):
    """It has to be drawn in characters of one width."""

    kind: Literal["grid"] = "grid"


class Spreadsheet(TableBlock):
    """It is sent as a file, and only in a direct message."""

    kind: Literal["spreadsheet"] = "spreadsheet"


class ItemRow(TextBlock):
    """A line with a button beside it."""

    kind: Literal["row"] = "row"
    button: Button


class Buttons(Block):
    kind: Literal["buttons"] = "buttons"
    buttons: list[Button]


class FormField(Block):
    name: str
    label: Wording
    optional: bool = False


class TextField(FormField):
    kind: Literal["text_field"] = "text_field"
    most_characters: int
    initial: str | None = None
    multiline: bool = False


class DateField(FormField):
    kind: Literal["date_field"] = "date_field"
    initial: date | None = None


class SelectField(FormField):
    kind: Literal["select_field"] = "select_field"
    options: dict[str, Wording]
    """The label of each value."""
    initial: str | None = None


AnyBlock = Annotated[
    Title | Paragraph | Excerpt | Rows | Grid | Spreadsheet | ItemRow | Buttons | TextField | DateField | SelectField,
    Field(discriminator="kind"),
]


class CalendarPart(BaseModel):
    method: str
    text: str
    """In iCalendar's format."""


class Reply(BaseModel):
    heading: Wording = ""
    blocks: list[AnyBlock] = []
    footer: Wording = ""
    invitation: CalendarPart | None = None
    """With this it goes by email, and the heading is its subject."""
    can_wait: bool = False
    """It only tidies a message that has been read, and is no news."""
    language: str | None = None
    """For an answer in a channel: that of whoever asked."""

    @model_validator(mode="before")
    @classmethod
    def _from_first_format(cls, stored: Any) -> Any:
        """The outbox may still hold rows that have paragraphs and buttons in place of blocks."""
        if not isinstance(stored, dict) or "paragraphs" not in stored:
            return stored
        blocks: list[Any] = [{"kind": "paragraph", "text": text} for text in stored["paragraphs"]]
        if stored.get("takes_reason"):
            blocks.append(reason_field())
        if stored.get("buttons"):
            blocks.append({"kind": "buttons", "buttons": stored["buttons"]})
        return stored | {"blocks": blocks}

    @classmethod
    def saying(cls, text: str, footer: str = "") -> "Reply":
        return Reply(blocks=paragraphs([text]), footer=footer)

    @property
    def rows(self) -> int:
        """In all its tables."""
        return sum(len(block.table.rows) for block in self.blocks if isinstance(block, Rows | Spreadsheet))

    @property
    def buttons(self) -> list[Button]:
        found: list[Button] = []
        for block in self.blocks:
            if isinstance(block, Buttons):
                found += block.buttons
            elif isinstance(block, ItemRow):
                found.append(block.button)
        return found

    @property
    def plain(self) -> str:
        """Its words in the language being spoken."""
        return self.in_language(spoken())

    def in_language(self, language: Language) -> str:
        """Its words as plain text, with no buttons or fields."""
        body = [block.in_language(language) for block in self.blocks if isinstance(block, TextBlock)]
        everything = [worded(self.heading, language), *body, worded(self.footer, language)]
        return "\n".join(filter(None, everything))

    def closed(self, why: str) -> "Reply":
        """The same words with nothing to press or fill in, and what became of the buttons."""
        kept = [
            Paragraph(text=block.text) if isinstance(block, ItemRow) else block
            for block in self.blocks
            if not isinstance(block, Buttons | FormField)
        ]
        return self.model_copy(update={"blocks": [*kept, Paragraph(text=why)]})

    def with_plain_pieces(self, change: PieceChange) -> "Reply":
        """The same, with each piece that no catalogue words, such as a name or a reason, put through `change`."""
        return Reply(
            heading=Text(self.heading).with_plain_pieces(change),
            blocks=[block.with_plain_pieces(change) for block in self.blocks],
            footer=Text(self.footer).with_plain_pieces(change),
            invitation=self.invitation,
            language=self.language,
        )


class Form(Reply):
    """A reply that opens as a dialog, whose fields are sent together."""

    name: str
    submit: Wording
    close: Wording


def paragraphs(texts: Iterable[str]) -> list[AnyBlock]:
    """Empty texts are left out."""
    return [Paragraph(text=text) for text in texts if text]


def reason_field() -> TextField:
    return TextField(name=REASON, label=tr("Reason"), optional=True, most_characters=MAX_REASON)


def and_more(number: int, command: str) -> Text:
    return tr("And {number} more: /deskhand {command}", number=number, command=command)
