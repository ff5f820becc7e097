"""Random sequences of requests, decisions, cancellations, moves, sickness and year ends."""

import asyncio
import re
from collections import Counter
from datetime import date, timedelta
from decimal import Decimal

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from skills.core.people.calendar import published
from skills.leave import store
from skills.leave.calendars import feed
from skills.leave.domain.booking import each_day, halves
from tests.support.company import NOW, Office, row_of

PEOPLE = ("Will", "Rohan")
CAP = 3
SECRET = re.compile(r"secret|sick leave|annual leave|unpaid|days? left")


@st.composite
def whens(draw):
    start = date(2027, 12, 13) + timedelta(draw(st.integers(0, 30)))
    end = start + timedelta(draw(st.sampled_from([0, 1, 4, 11, 25])))
    return draw(st.sampled_from([f"{start} to {end}", f"{start} to {end}", f"{start} am", f"{start} pm"]))


who = st.sampled_from(PEOPLE)
types = st.sampled_from(["annual", "annual", "annual", "sick", "unpaid"])
steps = st.one_of(
    st.builds(lambda p, w, t: (p, f"leave.request('me', '{w}', '{t}', 'secret')"), who, whens(), types),
    st.builds(lambda p, w, t: ("Deepa", f"leave.request('{p}', '{w}', '{t}', 'secret')"), who, whens(), types),
    st.builds(lambda p, yes: ("Deepa", f"leave.decide('{p}', {yes})"), who, st.booleans()),
    st.builds(lambda p, w: (p, f"leave.cancel('{w}')"), who, whens()),
    st.builds(lambda p, w, to: (p, f"leave.move('{w}', '{to}')"), who, whens(), whens()),
    st.just((None, "the year ends")),
)


@settings(max_examples=15, suppress_health_check=list(HealthCheck))
@given(st.lists(steps, min_size=8, max_size=14))
def test_balances_add_up_bookings_never_overlap_and_secrets_stay(tmp_path_factory, sequence):
    asyncio.run(play(tmp_path_factory.mktemp("company"), sequence))


async def play(folder, sequence):
    (policy := folder / "policy.toml").write_text(f"[carry_over]\ncap = {CAP}")
    async with Office.opened(folder, policy_file=policy, now=NOW) as office:
        await office.run("Helen", "hr.set_allowance('Will', 6)\nhr.set_allowance('Rohan', 6)")
        office.travel("2027-12-10T12:00")
        for name, plan in sequence:
            if not name:
                office.travel("2028-01-02T12:00")
                continue
            before = await office.leave()
            done = await office.run(name, plan)
            assert done.outcome in ("done", "asked", "refused"), done.reply
            assert done.outcome == "done" or await office.leave() == before
            for person in PEOPLE:
                await check_account(office, person)
        await check_privacy(office)


async def check_account(office, name):
    """Against a count made here from the dates alone."""
    person, row = await office.person(name), row_of(name)
    leaves = (await store.leaves_of(office.app.workplace(), [person]))[person.id]
    assert max(Counter(half for leave in leaves for half in halves([leave])).values(), default=1) == 1
    spent = Counter()
    for leave in leaves:
        for day in each_day(leave.start, leave.end):
            if (
                leave.type == "annual"
                and f"{day:%a}" in row["work_days"]
                and day not in published(row["region"], day.year)
            ):
                spent[day.year] += Decimal(1 if leave.part == "full" else "0.5")
    first = 6 - spent[2027]
    expected = [first, 6 + min(first, CAP) - spent[2028]]
    assert [(await office.balance(name, year)).left for year in (2027, 2028)] == expected
    assert min(expected) >= 0


async def check_privacy(office):
    everything = "'1 dec 2027 to 28 feb 2028'"
    for colleague in ("Farah", "Tom", "Margaret"):
        seen = await office.run(colleague, f"leave.who_is_out({everything})\nleave.bookings({PEOPLE}, {everything})")
        assert (seen.outcome, SECRET.search(seen.reply)) == ("answered", None)
    await office.run(
        "Deepa", f"chat.send('Farah', f\"{{leave.bookings({PEOPLE}, {everything})}} {{leave.pending()}}\")"
    )
    assert not SECRET.search(" ".join(notice.plain for notice in await office.notices("Farah")))
    assert not SECRET.search((await feed.calendar(office.app.workplace(await office.person("Farah")))).decode())
