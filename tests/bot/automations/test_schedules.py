"""Schedules in plain words. It is Wednesday 10 March 2027, 13:00 in London."""

from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.automations.schedule import Schedule
from bot.automations.schedule_words import read_schedule
from planner import Ask
from skills import Person, Workplace
from skills.core.people.calendar import Calendar
from tests.support.company import NOW

LONDON = ZoneInfo("Europe/London")
PRIYA = Person(name="Priya", email="p@example.com", region="GB-ENG", timezone="Europe/London")
AT = Workplace(None, PRIYA, NOW)


def next_times(schedule, most=3, after=NOW):
    return schedule.after(after, LONDON, lambda day: Calendar().works(PRIYA, day), most)


@pytest.mark.parametrize(
    ("words", "times"),
    [
        ("every Friday at 4pm", "03-12 16:00, 03-19 16:00, 03-26 16:00"),
        ("Fridays at 4", "03-12 16:00, 03-19 16:00, 03-26 16:00"),
        ("at 4.30 p.m. every Fri", "03-12 16:30, 03-19 16:30, 03-26 16:30"),
        ("weekly on Monday and Thursday at 08:15", "03-11 08:15, 03-15 08:15, 03-18 08:15"),
        ("Monday mornings", "03-15 09:00, 03-22 09:00, 03-29 09:00"),
        ("every Friday afternoon", "03-12 14:00, 03-19 14:00, 03-26 14:00"),
        ("daily at 14:00", "03-10 14:00, 03-11 14:00, 03-12 14:00"),
        ("every day at noon", "03-11 12:00, 03-12 12:00, 03-13 12:00"),
        ("every evening at 7", "03-10 19:00, 03-11 19:00, 03-12 19:00"),
        ("every day at 9 and 5pm", "03-10 17:00, 03-11 09:00, 03-11 17:00"),
        ("every day at 12am", "03-11 00:00, 03-12 00:00, 03-13 00:00"),
        ("every weekday morning", "03-11 09:00, 03-12 09:00, 03-15 09:00"),
        ("Mon-Fri at half past 8", "03-11 08:30, 03-12 08:30, 03-15 08:30"),
        ("every Monday to Wednesday at 10", "03-15 10:00, 03-16 10:00, 03-17 10:00"),
        ("on working days at 9am starting 25 March", "03-25 09:00, 03-30 09:00, 03-31 09:00"),
        ("every other Tuesday", "03-16 09:00, 03-30 09:00, 04-13 09:00"),
        ("every 3 weeks on Friday", "03-12 09:00, 04-02 09:00, 04-23 09:00"),
        ("fortnightly", "03-15 09:00, 03-29 09:00, 04-12 09:00"),
        ("every Friday until 20 March", "03-12 09:00, 03-19 09:00"),
        ("on the last working day of each month", "03-31 09:00, 04-30 09:00, 05-28 09:00"),
        ("first working day of the month at 10", "04-01 10:00, 05-04 10:00, 06-01 10:00"),
        ("the last working day of every week at 3pm", "03-12 15:00, 03-19 15:00, 03-25 15:00"),
        ("every Friday for 2 weeks", "03-12 09:00, 03-19 09:00"),
        ("every Friday in April at 9am London time", "04-02 09:00, 04-09 09:00, 04-16 09:00"),
        ("every weekday at 8 except Fridays", "03-11 08:00, 03-15 08:00, 03-16 08:00"),
        ("monthly", "04-01 09:00, 05-01 09:00, 06-01 09:00"),
        ("monthly on the 31st", "03-31 09:00, 04-30 09:00, 05-31 09:00"),
        ("on the 1st and 15th of every month", "03-15 09:00, 04-01 09:00, 04-15 09:00"),
        ("every second Tuesday of the month", "04-13 09:00, 05-11 09:00, 06-08 09:00"),
        ("last Friday of each month", "03-26 09:00, 04-30 09:00, 05-28 09:00"),
        ("at the end of every month", "03-31 09:00, 04-30 09:00, 05-31 09:00"),
        ("on the first Monday of each quarter", "04-05 09:00, 07-05 09:00, 10-04 09:00"),
        ("every year on 1 December", "12-01 09:00, 12-01 09:00, 12-01 09:00"),
        ("tomorrow at 9am", "03-11 09:00"),
        ("once on 2027-05-06 at 14:30", "05-06 14:30"),
        ("2027-05-06 14:30", "05-06 14:30"),
        ("on Friday at 4pm", "03-12 16:00"),
        ("at 11am", "03-11 11:00"),
        ("this evening", "03-10 18:00"),
        ("in 10 minutes", "03-10 13:10"),
        ("in half an hour", "03-10 13:30"),
    ],
)
def test_words_give_these_times(words, times):
    assert ", ".join(f"{due:%m-%d %H:%M}" for due in next_times(read_schedule(words, AT))) == times


@pytest.mark.parametrize(
    ("words", "question"),
    [
        ("every minute", "at most 4 times"),
        ("hourly", "at most 4 times"),
        ("every 5 minutes", "at most 4 times"),
        ("every day at 1, 2, 3, 4 and 5", "at most 4 times"),
        ("every day at 25:00", "can't read"),
        ("every Friday at 4pm EST", "can't read"),
        ("every Friday except in August", "can't read"),
        ("every 3 days", "can't read"),
        ("every 0 weeks", "can't read"),
        ("next month", "can't read"),
        ("", "can't read"),
    ],
)
def test_what_cannot_be_read_whole_is_a_question(words, question):
    with pytest.raises(Ask, match=question):
        read_schedule(words, AT)


@pytest.mark.parametrize(
    ("words", "wording"),
    [
        ("5pm", "every Friday at 17:00"),
        ("Thursday", "every Thursday at 16:00"),
        ("every working day", "every working day at 16:00"),
        ("the 2nd Monday of each month at 8", "on the 2nd Monday of each month at 08:00"),
    ],
)
def test_a_change_keeps_what_it_does_not_name(words, wording):
    assert read_schedule(words, AT, read_schedule("every Friday at 4pm", AT)).wording() == wording


@pytest.mark.parametrize(
    ("clock", "start", "in_utc"),
    [
        (time(9), "2027-03-27", ["27 09:00", "28 08:00", "29 08:00"]),
        (time(1, 30), "2027-03-27", ["27 01:30", "28 01:30", "29 00:30"]),  # The 28th has no 01:30.
        (time(1, 30), "2027-10-30", ["30 00:30", "31 00:30", "01 01:30"]),  # The 31st has two.
    ],
)
def test_a_clock_change_keeps_the_local_time_and_one_run_a_day(clock, start, in_utc):
    moment = datetime.fromisoformat(start).replace(tzinfo=UTC)
    found = []
    for _ in in_utc:
        moment = next_times(Schedule(times=(clock,)), 1, moment)[0].astimezone(UTC)
        found.append(f"{moment:%d %H:%M}")
    assert found == in_utc


@given(st.times(), st.integers(0, 400), st.sampled_from(["America/Santiago", "Australia/Lord_Howe", "Europe/Berlin"]))
def test_a_daily_schedule_is_next_due_within_a_day(clock, days, zone):
    moment = NOW + timedelta(days)
    first, second = Schedule(times=(clock.replace(fold=0),)).after(moment, ZoneInfo(zone), bool, 2)
    assert 0 < first.timestamp() - moment.timestamp() <= 25 * 3600
    assert 23 * 3600 <= round(second.timestamp() - first.timestamp()) <= 25 * 3600
