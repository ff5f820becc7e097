"""A title that travels with a text and is not shown with it, such as the subject for an email about a result."""

from typing import cast

from planner.text.text import Text, Translatable

_CARRIER = "{nothing}"


def titled(title: Text, text: str) -> Text:
    return Text(Translatable(_CARRIER, {"nothing": "", "title": title}), text)


def title_of(text: Text) -> Text | None:
    """The first that it holds."""
    for part in text.parts:
        if isinstance(part.text, Translatable) and part.text.id == _CARRIER:
            return cast("Text", part.text.values["title"])
    return None
