"""Policy questions. Search is by keyword here."""

import pytest

from bot.demo import example
from bot.settings import BadSetting, load
from skills.handbook.passages import read_passages
from tests.support.company import Office

ASK = 'handbook.answer("How long is parental leave?")'
NOTHING = "I found nothing on that in the handbook. Please ask Helen Okafor in HR."


@pytest.fixture
def open_without_model(stack, tmp_path):
    return lambda folder: stack.enter_async_context(Office.opened(tmp_path / "data", handbook=folder))


async def test_with_no_model_the_passage_is_shown_with_its_source(open_without_model):
    office = await open_without_model(example.HANDBOOK)
    reply = (await office.ask("Liam", "what is the parental leave policy?")).reply
    assert "time-off.md › Time off › Parental leave" in reply and "26 weeks on full pay" in reply
    assert NOTHING in (await office.ask("Liam", "is there a gym membership?")).reply
    assert "handbook" not in (await office.ask("Liam", "book parental leave somehow")).reply


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("1: 26 weeks.", "26 weeks.\n\nFrom the handbook, time-off.md › Time off › Parental leave"),
        ("0", NOTHING),
        ("It is a year, I think.", "From the handbook, time-off.md › Time off › Parental leave"),
        ("9: a year", "From the handbook, time-off.md › Time off › Parental leave"),
    ],
)
async def test_a_models_answer_counts_only_with_its_passage(open_office, model, reply, expected):
    office = await open_office(handbook=example.HANDBOOK)
    model.replies.append(reply)
    assert (await office.run("Liam", ASK)).run.answer.startswith(expected)


async def test_a_changed_file_is_read_again(open_without_model, tmp_path):
    folder = tmp_path / "handbook"
    folder.mkdir()
    (folder / "a.txt").write_text("Parental leave is 10 weeks long.")
    office = await open_without_model(folder)
    assert "10 weeks" in (await office.run("Liam", ASK)).reply
    (folder / "a.txt").write_bytes("\ufeffParental leave is 12 weeks long.\r\n".encode())
    assert "12 weeks" in (await office.run("Liam", ASK)).reply
    (folder / "a.txt").write_bytes(b"\xff\xfeP\x00")
    assert "can't read the handbook" in (await office.run("Liam", ASK)).reply


def test_passages_follow_headings_and_stay_short(tmp_path):
    long = "A sentence of some length. " * 80
    (tmp_path / "a.md").write_text(f"Pay\n===\n\n## Bonus\n\n- one\n- two\n\n```\n# code\n```\n\n# Long\n\n{long}")
    (tmp_path / ".draft.md").write_text("# Secret\n\nNot yet.")
    bonus, *pieces = read_passages(tmp_path)
    assert (bonus.source, bonus.text) == ("a.md › Pay › Bonus", "- one\n- two\n```\n# code\n```")
    assert {piece.source for piece in pieces} == {"a.md › Long"} and len(pieces) == 3
    assert " ".join(piece.text for piece in pieces) == long.strip()


def test_a_folder_with_no_documents_is_refused_at_start(tmp_path):
    with pytest.raises(BadSetting, match=r"DESKHAND_HANDBOOK.*\.md or \.txt"):
        load(handbook=tmp_path)
