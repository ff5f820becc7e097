"""Random working lives: balances agree with an oracle, and chat and files reach the same state."""

import asyncio
from contextlib import AsyncExitStack
from datetime import date, timedelta

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from skills.files import BadFile, export_balances, import_leave, import_people
from skills.leave import store
from tests.skills.leave import oracle
from tests.support.company import NOW
from tests.support.countries import Countries

regions = st.sampled_from(list(oracle.RULES))
patterns = st.sampled_from(["Mon Tue Wed Thu Fri", "Mon Tue Wed", "Mon Tue Wed Thu Fri:am", "Mon Tue Wed Thu Sun"])
starts = st.sampled_from([date(2023, 6, 1), date(2020, 1, 1), date(2027, 2, 10)])
ahead = st.integers(1, 90)
steps = st.one_of(
    st.tuples(st.just("wait"), st.integers(1, 200)),
    st.tuples(st.just("wait"), st.integers(1, 200)),
    st.tuples(st.just("book"), ahead, st.sampled_from([0, 4, 11]), st.sampled_from([None, None, "am", "pm", 2])),
    st.tuples(st.just("book"), ahead, st.sampled_from([0, 4, 11]), st.none()),
    st.tuples(st.just("cancel")),
    st.tuples(st.just("move"), regions),
    st.tuples(st.just("pattern"), patterns),
    st.tuples(st.just("adjust"), st.sampled_from([-2, 1, 3])),
    st.tuples(st.just("leave"), st.one_of(st.none(), st.integers(30, 300))),
)
quick = settings(max_examples=20, suppress_health_check=list(HealthCheck))


async def company_with(stack, folder, region, pattern, joined):
    roster = (
        "name,email,slack_id,manager,region,timezone,start_date,work_days,role\n"
        "Hana Staff,hana@x.io,U1,,GB-ENG,UTC,2020-01-01,Mon-Fri,hr\n"
        f"Ann Smith,ann@x.io,U2,hana@x.io,{region},UTC,{joined},{pattern},employee"
    )
    now = NOW.replace(month=oracle.IMPORTED.month, day=oracle.IMPORTED.day)
    company = await Countries.open(stack, folder, oracle.POLICY, roster, now=now)
    company.travel("2027-03-01T12:00")
    return company


def wait(company, days):
    company.travel(f"{company.app.now().date() + timedelta(days)}T12:00")


@quick
@given(regions, patterns, starts, st.lists(steps, min_size=6, max_size=14))
def test_balances_agree_with_the_oracle(tmp_path_factory, region, pattern, joined, sequence):
    asyncio.run(live_a_life(tmp_path_factory.mktemp("company"), region, pattern, joined, sequence))


async def live_a_life(folder, region, pattern, joined, sequence):
    history = oracle.History(joined, [(date.min, region, pattern)])
    async with AsyncExitStack() as stack:
        company = await company_with(stack, folder, region, pattern, joined)
        for step in sequence:
            await take_step(company, history, *step)
            today = company.app.now().date()
            this_year = history.year_of(today)
            for year in range(max(this_year - 1, 2026), this_year + 2):
                left = float(await company.left("Ann", year))
                assert left == pytest.approx(history.left(year, today), abs=0.011), (step, year)


async def take_step(company, history, kind, *values):
    """Do it in chat and, if it goes through, note it in the history."""
    today = company.app.now().date()
    tomorrow = today + timedelta(1)
    region, pattern = history.on(tomorrow)

    async def done(plan):
        return (await company.run("Hana", plan)).outcome == "done"

    if kind == "wait":
        wait(company, *values)
    elif kind == "book":
        start, end, part = dates_of(today, *values)
        when = {None: f"{start} to {end}", 2: f"2 hours on {start}"}.get(part, f"{start} {part}")
        days = oracle.days_from(start, end)
        is_clear = not any(day in days for day, _, _ in history.booked) and end <= history.last_day
        if is_clear and await done(f"leave.request('ann@x.io', '{when}')"):
            hours = part if part == 2 else None
            history.bookings.append([(day, None if hours else part, hours) for day in days])
    elif kind == "cancel":
        day = next((day for day, _, _ in history.booked if day > today and history.spent(day)), None)
        if day:
            assert await done(f"leave.cancel('{day}', 'ann@x.io')")
            history.cancel(day)
    elif kind == "move" and await done(f"hr.transfer('ann@x.io', region='{values[0]}')"):
        await company.load(import_people, "email,timezone\nann@x.io,UTC", overwrite=True)
        history.terms.append((tomorrow, values[0], pattern))
    elif kind == "pattern" and await done(f"hr.set_work_days('ann@x.io', '{values[0]}')"):
        history.terms.append((tomorrow, region, values[0]))
    elif kind == "adjust" and await done(f"hr.adjust('ann@x.io', {values[0]}, 'a reason')"):
        history.adjusted.append((today, values[0]))
    elif kind == "leave" and values[0] and history.last_day == date.max:
        history.last_day = today + timedelta(values[0])
        assert await done(f"hr.mark_leaver('ann@x.io', '{history.last_day}')")
    history.terms = list({since: (since, *rest) for since, *rest in history.terms}.values())


def dates_of(today, ahead, length, part):
    start = today + timedelta(ahead)
    return start, start if part else start + timedelta(length), part


@quick
@given(regions, patterns, starts, st.lists(steps | st.just(("sick",)), min_size=8, max_size=14))
def test_chat_and_files_reach_the_same_state(tmp_path_factory, region, pattern, joined, sequence):
    asyncio.run(live_twice(tmp_path_factory.mktemp, region, pattern, joined, sequence))


async def live_twice(make_folder, region, pattern, joined, sequence):
    async with AsyncExitStack() as stack:
        by_chat = await company_with(stack, make_folder("chat"), region, pattern, joined)
        by_file = await company_with(stack, make_folder("file"), region, pattern, joined)
        for kind, *values in sequence:
            if kind == "wait":
                wait(by_chat, *values)
                wait(by_file, *values)
                continue
            both_ways = await as_plan_and_file(by_chat, kind, *values)
            if both_ways:
                plan, importer, text = both_ways
                record = await by_chat.run("Hana", plan)
                if record.outcome == "done":
                    await by_file.load(importer, text)
                elif "already has leave" in record.reply:
                    await refused_or_known(by_file, importer, text)
                assert await state_of(by_chat) == await state_of(by_file), (plan, record.reply)


async def refused_or_known(company, importer, text):
    try:
        assert (await company.load(importer, text)).empty
    except BadFile as error:
        assert "overlaps" in str(error)


async def as_plan_and_file(company, kind, *values):
    today = company.app.now().date()
    booked = [row for row in await company.leave() if row[2] > str(today)]
    header = "email,type,start,end,part,status\nann@x.io"
    if kind == "book" and values[-1] != 2:
        start, end, part = dates_of(today, *values)
        when = f"{start} {part}" if part else f"{start} to {end}"
        if not await was_booked(company, start, end):
            file = f"{header},annual,{start},{end},{part or 'full'},approved"
            return f"leave.request('ann@x.io', '{when}')", import_leave, file
    if kind == "sick" and booked and booked[0][1] == "annual" and not await was_sick(company, booked[0][2]):
        day = booked[0][2]
        return f"leave.request('ann@x.io', '{day}', 'sick')", import_leave, f"{header},sick,{day},{day},full,approved"
    sick = [row for row in booked if row[1] == "sick"]
    if kind == "cancel" and sick:
        day = sick[0][2]
        return f"leave.cancel('{day}', 'ann@x.io')", import_leave, f"{header},sick,{day},{day},full,cancelled"
    if kind == "move":
        return f"hr.transfer('ann@x.io', region='{values[0]}')", import_people, f"email,region\nann@x.io,{values[0]}"
    if kind == "pattern":
        return f"hr.set_work_days('ann@x.io', '{values[0]}')", import_people, f"email,work_days\nann@x.io,{values[0]}"
    if kind == "leave":
        day = today + timedelta(values[0]) if values[0] else ""
        plan = f"hr.mark_leaver('ann@x.io', '{day}')" if day else "hr.reinstate('ann@x.io')"
        return plan, import_people, f"email,end_date\nann@x.io,{day}"
    return None


async def was_booked(company, start, end):
    """A file never brings back what was cancelled, where chat books it anew."""
    return any(row[2] <= str(end) and row[3] >= str(start) for row in await company.leave(statuses=["cancelled"]))


async def was_sick(company, day):
    return any(row[1:3] == ("sick", day) for row in await company.leave(statuses=["cancelled"]))


async def state_of(company):
    ann = await company.person("Ann")
    leaves = (await store.leaves_of(company.app.workplace(), [ann]))[ann.id]
    away = {(leave.type, leave.status, half) for leave in leaves for half in leave.working_halves}
    balances = [await export_balances(company.app.workplace(), year) for year in (2027, 2028, 2029)]
    return ann.terms, ann.earlier, ann.spells, away, balances
