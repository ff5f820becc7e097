"""The message catalogue holds every message, and each message gets the values that it names."""

import ast
from datetime import date
from string import Formatter

import pytest
from babel.messages.pofile import read_po

from bot import locales
from scripts import extract_messages
from tests.support.company import Office


def test_the_template_is_current():
    assert locales.TEMPLATE.read_text("utf-8") == extract_messages.template().decode(), "Run `make messages`."


def message_calls():
    for path in extract_messages.SOURCES:
        for call in extract_messages.message_calls(path):
            yield f"{path.name}:{call.lineno}:{call.col_offset}", call


def is_complete(call):
    plural = call.func.id == "tr_plural"
    templates = call.args[:2] if plural else call.args[:1]
    if not all(isinstance(template, ast.Constant) for template in templates):
        return False
    given = {keyword.arg for keyword in call.keywords} | ({"n"} if plural else set())
    named = {name for template in templates for _, name, _, _ in Formatter().parse(template.value) if name}
    return None in given or named <= given


def test_every_message_is_a_literal_with_all_its_values():
    calls = dict(message_calls())
    assert len(calls) > 500
    assert [place for place, call in calls.items() if not is_complete(call)] == []


def messages_in(path):
    with path.open("rb") as file:
        return [message for message in read_po(file) if message.id]


def values_in(template):
    return {name for _, name, _, _ in Formatter().parse(template) if name} - {"n"}


@pytest.mark.parametrize("code", locales.codes()[1:])
def test_each_catalogue_translates_every_message_with_the_same_values(code):
    path = locales.FOLDER / f"{code}.po"
    messages = messages_in(path)
    assert {message.id for message in messages} == {message.id for message in messages_in(locales.TEMPLATE)}
    language = locales.shipped(code)
    for message in messages:
        english = message.id[-1] if message.pluralizable else message.id
        for translation in message.string if message.pluralizable else [message.string]:
            assert translation, f"{path.name} lacks {english!r}"
            assert values_in(translation) <= values_in(english), english
            for _, _, pattern, _ in Formatter().parse(translation):
                assert not pattern or language.date(date(2027, 3, 10), pattern)
        assert values_in(translation) == values_in(english), english
    assert path.read_text("utf-8").startswith("# "), "Its first line has to say who wrote it."


@pytest.mark.parametrize(
    ("language", "message"),
    [("de", "Ich bin heute krank"), ("es", "¿Cuántos días me quedan?"), ("es", "quiero vacaciones el 20 de julio")],
)
async def test_with_no_model_another_language_gets_no_guess(tmp_path, language, message):
    async with Office.opened(tmp_path, language=language) as office:
        run = (await office.ask("Liam", message)).run
        assert [one.function for one in run.suggestions] == ["leave.request", "leave.balance", "leave.who_is_out"]
        english = (await office.ask("Liam", "could I possibly skip work on 20 July")).run
        assert english.answer != run.answer
