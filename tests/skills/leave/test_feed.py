from icalendar import Calendar

from skills.leave.calendars import feed
from skills.leave.tables import bookings


async def test_there_is_no_link_without_a_public_address(office):
    refused = await office.run("Liam", "leave.calendar_link()")
    assert (refused.outcome, "DESKHAND_PUBLIC_URL" in refused.reply) == ("refused", True)
    assert (await office.run("Liam", "leave.calendar_link(revoke=True)")).outcome == "done"


async def test_the_link_is_under_the_public_address(open_office):
    office = await open_office(public_url="https://deskhand.example.com/")
    await office.run("Liam", "leave.calendar_link()")
    assert "https://deskhand.example.com/calendar/" in (await office.notices("Liam"))[-1].plain


async def test_a_feed_with_nobody_away_still_has_a_component(office):
    await office.app.database.session().run(bookings.delete())
    with_no_holidays = (await office.person("Liam")).model_copy(update={"region": ""})
    empty = Calendar.from_ical(await feed.calendar(office.app.workplace(with_no_holidays)))
    assert [component.name for component in empty.subcomponents] == ["VTIMEZONE"]


async def test_a_teams_feed_has_its_people_and_their_holidays(open_office):
    office = await open_office(public_url="https://deskhand.example.com")
    await office.run("Liam", "leave.calendar_link()\nleave.calendar_link(team='design')")
    await office.run("Katrin", "leave.request('Lukas', '1 june')")
    at = office.app.workplace(await office.person("Liam"))
    tokens = [notice.plain.rpartition("/")[2].removesuffix(".ics") for notice in await office.notices("Liam")]
    assert [(await feed.subscription(at, token)).team for token in tokens] == ["", "Design"]
    titles = {str(event["summary"]) for event in Calendar.from_ical(await feed.calendar(at, "Design")).events}
    assert {"Lukas Brandl: away", "Holiday: Good Friday (DE-BY, GB-ENG)"} <= titles
    assert "Liam O'Connor: away" not in titles
    await office.run("Liam", "leave.calendar_link(revoke=True)")
    assert [await feed.subscription(at, token) for token in tokens] == [None, None]
    plan = await office.app.planner.phrasebook.plan("a calendar link for Design", [], at, ())
    assert plan == 'leave.calendar_link(team="Design")'
