"""Who may read types, reasons and balances."""

import pytest

from tests.skills.leave.steps import SICK, book, last_notice, play, upkeep


async def test_a_result_is_worded_for_its_least_privileged_recipient(office, mailbox):
    plan = "b = leave.balance('José')\nemail.send({}, 'Leave', f\"{{leave.bookings('José')}} {{b}} {{b.left + 1}}\")"
    for to in ("'Helen'", "['Helen', 'Tom']"):
        await office.run("Priya", plan.format(to))
    await office.run("Priya", "chat.send('Liam', leave.bookings('José'))")
    to_hr, to_both = (mail.message.get_content() for mail in mailbox.mails)
    assert all(secret in to_hr for secret in ("sick leave", "migraine", "20 days left", "21"))
    for text in (to_both, await last_notice(office, "Liam")):
        assert "José Álvarez: away" in text
        assert not any(secret in text for secret in ("sick", "migraine", "20", "21"))


async def test_stored_types_and_reasons_never_reach_the_model(office, model):
    found = "b = leave.bookings('José')\nreplan(b, f'{b}', leave.statement('José'), leave.balance('José'), hr.audit())"
    model.replies = [found, "writer.summarise(b)", "ok", "leave.balance()"]
    await office.ask("Helen", "how is José doing")
    await office.ask("Helen", "and me?")
    seen = " ".join(message["content"] for request in model.requests for message in request["messages"][1:])
    assert ('"left":20' in seen, '"sick":"(private)"' in seen) == (True, True)
    assert not any(secret in seen for secret in ("migraine", "sick leave", "Sick leave"))


async def test_bookings_that_run_on_are_one_absence_however_long(office):
    weeks = ("7-11 june", "14-18 june", "21-25 june", "28 june to 2 july", "5-9 july")
    await office.run("Priya", "\n".join(book(week, ", type='unpaid'", "Liam") for week in weeks))
    assert (
        "away Mon 7 Jun to Fri 9 Jul, back Mon 12 Jul" in (await office.run("Tom", "leave.who_is_out('23 june')")).reply
    )


@pytest.mark.parametrize(
    "step", [("Arjun", book("5-9 april", SICK)), ("Katrin", "leave.decide('Arjun', False, reason='sick too often')")]
)
async def test_a_former_approvers_notice_tells_them_nothing_new(office, step):
    await upkeep(office)
    await play(office, ("Helen", "hr.set_manager('Arjun', 'Katrin')"), step)
    notices = await office.notices("Priya")
    assert [(notice.buttons, "sick" in notice.plain) for notice in notices] == [([], False), ([], False)]
    assert "has gone to Katrin Huber, so it no longer waits for you" in notices[-1].plain


async def test_a_day_off_is_a_public_reason_to_be_skipped_and_a_balance_is_not(office):
    booked = book("7-11 june", people=["Liam", "Noah", "Dana"])
    await play(office, ("Helen", f"chat.send('Tom', {booked})"))
    assert (await last_notice(office, "Tom")).splitlines()[-2:] == [
        "Skipped: Noah Feldman starts on 1 July 2027.",
        "Skipped: Dana Kowalski.",
    ]
