"""Runs when nobody is watching. It is Wednesday 10 March 2027, and London keeps UTC."""

import pytest

from bot.automations import ticker
from bot.ops.backup import backup
from bot.ops.restore import restore
from planner import Function, Skill
from tests.bot.automations.conftest import Clockwork
from tests.support.company import email
from tests.support.erasing import erase

DAILY = 'with schedule("every day at 9am", name="daily"):\n    '
SICK = 'leave.request("me", "today", type="sick")'


def on(arguments, body="say(event)"):
    return f"with on({arguments}) as event:\n    {body}"


def add_tickets(office, answer):
    """An outside system, with a query and an action. Gives the skill, and the calls of its action."""
    closed = []

    async def latest(arguments, context):
        return answer

    async def close(arguments, context):
        closed.append(arguments)
        return "closed"

    fields = {"properties": {"id": {"type": "string"}, "comment": {"type": "string"}}}
    functions = [
        Function.from_schema("tickets.latest", "The latest ticket.", "query", latest),
        Function.from_schema("tickets.close", "Close a ticket.", "action", close, fields),
    ]
    skill = Skill("tickets", functions)
    office.app.planner.catalog.skills.append(skill)
    return skill, closed


async def test_a_due_run_happens_once_with_fresh_dates_and_no_model(open_office, database_url, mailbox, model):
    clock = Clockwork(await open_office(database_url=database_url))
    await clock.make("Priya", DAILY + 'email.send(to="Helen", subject="Out", body=f"{leave.who_is_out()}")')
    assert await clock.tick("2027-03-11T08:59") == []
    (record,) = await clock.tick("2027-03-11T09:00")
    assert await clock.tick() == []
    for id, due in clock.jobs.items():  # as after a crash
        await clock.office.app.automations.run(id, due)
    (mail,) = mailbox.mails
    assert "Thu 11 Mar" in mail.message.get_content() and model.requests == []
    assert record.run.outcome == "done" and "Automation “daily”. Done." in (await clock.told("Priya"))[-1]


async def test_missed_runs_become_one(clock):
    await clock.make("Priya", DAILY + "leave.who_is_out()")
    (record,) = await clock.tick("2027-03-17T12:00")
    assert "Wed 17 Mar" in record.run.answer
    listed = (await clock.office.run("Priya", "automations.list()")).reply
    assert "Next: Thu 18 Mar 09:00. Last run Wed 17 Mar 12:00: result sent." in listed


async def test_a_run_follows_its_owners_time_zone_and_holidays_as_they_change(office, clock):
    await clock.make("Liam", 'with schedule("every working day at 9am"):\n    say("Morning")')
    await clock.make("Helen", 'hr.add_holiday("11 March", "Founders Day")')
    await clock.make("Helen", 'hr.set_details("Liam", timezone="America/New_York")')
    assert await clock.tick("2027-03-11T15:00") == await clock.tick("2027-03-12T13:59") == []
    assert len(await clock.tick("2027-03-12T14:00")) == 1


async def test_a_run_with_nothing_to_say_is_silent_unless_it_was_asked_for(office, clock):
    await clock.make("Liam", DAILY + "if leave.pending():\n        say('Some wait')")
    await clock.tick("2027-03-11T09:00")
    assert await clock.told("Liam") == []
    await office.run("Liam", 'automations.run("daily")')
    await clock.tick()
    assert "There was nothing to do." in (await clock.told("Liam"))[0]


async def test_an_untyped_result_is_not_summarised_by_the_model(office, clock, model):
    add_tickets(office, {"id": "T1", "title": "Printer"})
    await clock.make("Liam", DAILY + "tickets.latest()")
    (record,) = await clock.tick("2027-03-11T09:00")
    assert "Printer" in record.run.answer and model.requests == []


@pytest.mark.parametrize(
    ("owner", "body", "asks"),
    [
        ("Priya", 'leave.decide("Arjun", approve=True)', True),
        ("Priya", "leave.decide_all(approve=True)", True),
        ("Helen", 'hr.adjust("Liam", 1, "monthly bonus")', True),
        ("Liam", 'email.send(to=tickets.latest()["owner"], body="Yours")', True),
        ("Liam", 't = tickets.latest()\n    who = t["owner"]\n    chat.send(to=[who], text="Yours")', True),
        ("Liam", 't = tickets.latest()\n    chat.send([p for p in people.team() if p.email in f"{t}"], "x")', True),
        ("Liam", 'who = "me"\n    if tickets.latest():\n        who = "Tom"\n    chat.send(to=who, text="x")', True),
        ("Liam", 'tickets.close(id=tickets.latest()["id"])', True),
        ("Liam", 'web.get("https://example.invalid/" + tickets.latest()["id"])', True),
        ("Liam", 'tickets.close(id="T9", comment=tickets.latest()["id"])', False),
        ("Liam", 'if tickets.latest():\n        email.send(to=people.manager(), body=f"{tickets.latest()}")', False),
        ("Liam", 'leave.request("me", "next Friday")', False),
    ],
)
async def test_what_the_grant_leaves_out_waits_for_a_card(office, clock, mailbox, owner, body, asks):
    _, closed = add_tickets(office, {"id": "T1", "owner": email("Zoë")})
    await clock.make(owner, DAILY + body)
    before = await office.leave()
    (record,) = await clock.tick("2027-03-11T09:00")
    assert record.run.outcome == ("awaiting_confirmation" if asks else "done"), record.run.answer
    if asks and "web.get" not in body:
        assert (closed, mailbox.mails, await office.leave()) == ([], [], before)
        assert (await office.ask(owner, "yes")).run.answer.startswith("Nothing is waiting")
        assert (await office.confirm(owner, record)).run.outcome == "done"


async def test_a_run_has_its_owners_permissions_of_that_day(office, clock):
    await clock.make("Priya", DAILY + 'leave.statement("Liam")')
    await office.run("Helen", 'hr.set_manager("Liam", "Marcus")')
    (record,) = await clock.tick("2027-03-11T09:00")
    assert record.run.outcome == "refused"


async def test_a_leavers_automations_stop(office, clock, mailbox):
    await clock.make("Liam", DAILY + 'email.send(to="Tom", body="Still here")')
    await office.run("Helen", 'hr.mark_leaver("Liam", "11 March")')
    assert len(await clock.tick("2027-03-11T09:00")) == 1
    assert await clock.tick("2027-03-12T09:00") == []
    assert [one.paused for one in await clock.stored()] == ["left"]
    assert len([mail for mail in mailbox.mails if "Still here" in str(mail.message)]) == 1


async def test_three_failures_in_a_row_pause_it_and_a_lost_function_is_named(office, clock):
    skill, _ = add_tickets(office, "fine")
    functions = skill.functions
    await clock.make("Liam", DAILY + "tickets.latest()")
    for day, works in enumerate([False, False, True, False, False, False], 11):
        assert not (await clock.stored())[0].paused
        skill.replace(functions if works else [])
        await clock.tick(f"2027-03-{day}T09:00")
    *_, failure, notice = await office.notices("Liam")
    assert "It uses tickets.latest, which is no longer there." in failure.plain
    assert "failed 3 times in a row" in notice.plain and [button.label for button in notice.buttons] == ["Resume"]
    assert await clock.tick("2027-03-20T09:00") == []
    skill.replace(functions)
    await office.run("Liam", 'automations.resume("daily")')
    assert await clock.tick() == [] and len(await clock.tick("2027-03-21T09:00")) == 1


async def test_an_event_reaches_only_those_who_may_see_it_in_their_words(open_office, database_url):
    office = await open_office(database_url=database_url)
    clock = Clockwork(office)
    await clock.make("Priya", on('"leave.approved", people=people.team(), type="sick"'))
    await clock.make("Margaret", on('"leave.approved", type="sick"'))
    await clock.make("Helen", on('"leave.approved", type="sick"'))
    await clock.make("Kavya", on('"leave.approved", people="Liam"', 'say(f"{event} [{event.type}]")'))
    await office.run("Liam", SICK)
    answers = {record.person_id: record.run.answer for record in await clock.tick()}
    priya, helen, kavya = [(await office.person(name)).id for name in ("Priya", "Helen", "Kavya")]
    assert answers == {
        priya: "Liam O'Connor: sick leave, Wed 10 Mar (1 day).",
        helen: "Liam O'Connor: sick leave, Wed 10 Mar (1 day).",
        kavya: "Liam O'Connor: time off, Wed 10 Mar. []",
    }


async def test_colleagues_hear_nothing_of_a_request_that_was_never_approved(office, clock):
    await clock.make("Kavya", on('"leave.cancelled"'))
    await office.run("Liam", 'leave.request("me", "4 May")\nleave.cancel("4 May")')
    assert await clock.tick() == []
    await office.run("Liam", 'leave.cancel("22 March")')
    assert len(await clock.tick()) == 1


async def test_what_follows_from_a_private_trigger_stays_private(office, clock):
    await clock.make("Priya", on('"leave.approved", type="sick"', 'chat.send("Kavya", f"{event.person}: {event}")'))
    await office.run("Liam", SICK)
    await clock.tick()
    (told,) = await clock.told("Kavya")
    assert "Liam" not in told and "sick" not in told


async def test_my_team_is_the_team_of_that_day(office, clock):
    await clock.make("Priya", on('"leave.requested", people=people.team()'))
    await office.run("Dana", 'leave.request("me", "4 May")')
    assert await clock.tick() == []
    await office.run("Helen", 'hr.set_manager("Dana", "Priya")\nhr.set_manager("Liam", "Marcus")')
    await office.run("Dana", 'leave.request("me", "5 May")')
    await office.run("Liam", 'leave.request("me", "5 May")')
    assert [record.run.answer for record in await clock.tick()] == [
        "Dana Kowalski has requested annual leave, Wed 5 May (1 day)."
    ]


async def test_no_automation_is_triggered_by_another_or_by_an_earlier_event(office, clock):
    await office.run("Liam", 'leave.request("me", "3 June")')
    await clock.make("Priya", on('"leave.requested"', 'leave.decide(event.person, True, f"{event.start}")'))
    await clock.make("Helen", on('"leave.approved"'))
    await clock.make("Liam", DAILY + 'leave.request("me", "4 May")')
    assert len(await clock.tick("2027-03-11T09:00")) == 1 and await clock.tick() == []
    await office.run("Liam", 'leave.request("me", "5 May")')
    (card,) = await clock.tick()
    assert (await office.confirm("Priya", card)).run.outcome == "done"
    assert await clock.tick() == []


async def test_its_rate_is_limited_and_its_owner_is_told_once(office, clock, monkeypatch):
    monkeypatch.setattr(ticker, "MOST_RUNS_IN_AN_HOUR", 2)
    await clock.make("Tom", on('"leave.approved"'))
    await office.run("Priya", 'leave.request(people.team(), "8 June")')
    assert len(await clock.tick()) == 2
    assert sum("which is the limit" in told for told in await clock.told("Tom")) == 1
    office.travel("2027-03-10T14:00")
    await office.run("Liam", SICK)
    assert len(await clock.tick()) == 1


async def test_only_an_admin_sees_and_stops_other_peoples(office, clock):
    await clock.make("Liam", DAILY + 'say("my secret")')
    assert "no automations" in (await office.run("Helen", "automations.list()")).reply
    for plan in ('automations.stop("daily")', 'automations.stop("daily", owner="Liam")', 'automations.list("Liam")'):
        assert (await office.run("Priya", plan)).outcome == "refused"
    listed = await office.run("Tom", "automations.list()")
    assert "“daily” (Liam O'Connor)" in listed.reply and listed.run.values[0][0].plan == ""
    assert (await office.run("Tom", 'automations.run("daily")')).outcome == "refused"
    assert (await office.run("Tom", 'automations.stop("daily")')).outcome == "done"
    assert await clock.stored() == [] and "has stopped your automation" in (await clock.told("Liam"))[0]


async def test_after_a_restore_they_wait_for_their_owners(office, clock, tmp_path):
    await clock.make("Liam", DAILY + "leave.balance()")
    await clock.make("Priya", on('"leave.approved"'))
    await office.run("Liam", SICK)
    await backup(office.app.database, tmp_path / "saved.gz")
    await restore(office.app.database, tmp_path / "saved.gz", replace=True)
    await office.run("Kavya", SICK)
    assert await clock.tick("2027-03-11T09:00") == await clock.tick("2027-03-12T09:00") == []
    for name in ("Liam", "Priya"):
        assert sum("restored from a backup" in told for told in await clock.told(name)) == 1
    await office.run("Liam", 'automations.resume("daily")')
    assert len(await clock.tick("2027-03-13T09:00")) == 1


async def test_erasing_someone_takes_their_automations_their_events_and_those_that_name_them(office, clock):
    await clock.make("Kavya", DAILY + "leave.balance()")
    await clock.make("Liam", DAILY + 'chat.send("Kavya", "Coffee?")')
    await clock.make("Marcus", on('"leave.approved", people="Kavya Shetty"'))
    await clock.make("Priya", on('"leave.approved", people=people.team()'))
    await office.run("Kavya", SICK)
    await erase(office.app, email("Kavya"))
    assert [one.person_id for one in await clock.stored()] == [(await office.person("Priya")).id]
    assert "named someone who is now erased" in (await clock.told("Liam"))[-1]
    assert await clock.tick("2027-03-11T09:00") == []
