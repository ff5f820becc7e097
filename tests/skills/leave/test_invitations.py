"""Calendar invitations, through the outbox to a mail server."""

import pytest
from icalendar import Calendar

from tests.skills.leave.steps import SICK, book, play
from tests.support.company import Office, email


@pytest.fixture
def desk(live):
    return Office(live.app)


async def received(live):
    """(method, uid, sequence, first day, day after the last) of each invitation since the last look."""
    await live.settled()
    found = []
    for mail in live.mailbox.mails:
        part = mail.message.get_body(("calendar",)) or list(mail.message.iter_parts())[-1]
        calendar = Calendar.from_ical(part.get_content())
        (event,) = calendar.events
        assert mail.recipients == [email("Liam")] and part.get_param("method") == calendar["method"]
        assert not any(
            word in f"{mail.message['Subject']} {calendar.to_ical()}" for word in ("annual", "sick", "Lisbon")
        )
        found.append((calendar["method"], event["uid"], event["sequence"], str(event.start), str(event.end)))
    live.mailbox.mails.clear()
    return found


async def test_they_follow_the_leave_once_switched_on(live, desk):
    await play(desk, ("Priya", book("1 april", people="Liam")), ("Priya", "leave.cancel('1 april', 'Liam')"))
    assert await received(live) == []
    await play(desk, ("Liam", "leave.invitations()"), ("Liam", book("7-11 june")))
    ((method, march, *rest),) = await received(live)
    assert (method, rest) == ("REQUEST", [0, "2027-03-22", "2027-03-26"])

    await play(desk, ("Priya", "leave.decide('Liam', True)"))
    ((_, june, *_),) = await received(live)
    await play(desk, ("Liam", "leave.cancel('11 june')"), ("Priya", "leave.move('7-10 june', '5-6 july', 'Liam')"))
    assert await received(live) == [
        ("REQUEST", june, 1, "2027-06-07", "2027-06-11"),
        ("REQUEST", june, 2, "2027-07-05", "2027-07-07"),
    ]
    await play(desk, ("Priya", book("23 march", SICK, "Liam")))
    assert await received(live) == []
    await play(desk, ("Liam", "leave.cancel('july')"), ("Liam", "leave.invitations(False)"))
    assert [row[:3] for row in await received(live)] == [("CANCEL", june, 3), ("CANCEL", march, 1)]


async def test_they_need_email(open_office):
    office = await open_office(smtp_url=None)
    assert "Email is not set up" in (await office.run("Liam", "leave.invitations()")).reply
