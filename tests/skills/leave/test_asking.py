"""Which approver is asked, and when they are asked again."""

from tests.skills.leave.steps import SICK, book, last_notice, play, upkeep


async def test_a_request_moves_up_while_its_approver_is_away_and_then_back(office):
    await office.run("Priya", book("today", SICK))
    assert "approval by Margaret Ashworth" in (await office.run("Liam", book("7 june"))).reply
    assert "Liam O'Connor asks" in await last_notice(office, "Margaret")
    office.travel("2027-03-11T09:00")
    await upkeep(office)
    assert "Liam O'Connor asks" in await last_notice(office, "Priya")


async def test_a_delegate_decides_but_never_on_their_own_leave(office):
    await office.run("Priya", "leave.delegate('Liam', 'this week')")
    assert "Arjun Hegde asks" in await last_notice(office, "Liam")
    assert "approval by Priya Raman" in (await office.run("Liam", book("7 june"))).reply
    assert (await office.run("Liam", "leave.decide('me', True)")).outcome == "refused"
    assert (await office.run("Liam", "leave.balance('José')")).outcome == "refused"
    assert (await office.run("Liam", "leave.decide('Arjun', True)")).outcome == "done"
    office.travel("2027-03-15T09:00")
    assert "approval by Priya Raman" in (await office.run("Zoë", book("8 june"))).reply


async def test_approvers_are_reminded_in_their_working_hours(office):
    for moment, count in [("10T13:00", 1), ("11T13:00", 1), ("12T03:00", 1), ("12T10:00", 2), ("12T11:00", 2)]:
        office.travel(f"2027-03-{moment}")
        await upkeep(office)
        assert len(await office.notices("Priya")) == count
    assert [len(notice.buttons) for notice in await office.notices("Priya")] == [0, 2]


async def test_a_shortened_request_is_put_to_its_approver_again(office):
    await play(office, ("Tom", book("7-11 june")), ("Tom", "leave.cancel('11 june')"))
    (waiting,) = [notice.plain for notice in await office.notices("Helen") if notice.buttons]
    assert "Mon 7 Jun to Thu 10 Jun (4 days)" in waiting


async def test_people_who_have_not_started_approve_nothing_and_leavers_are_not_back(office):
    await play(office, ("Helen", "hr.set_manager('Liam', 'Noah')"))
    assert "approval by Deepa" in await play(office, ("Liam", book("friday")))
    await play(office, ("Helen", "hr.mark_leaver('Liam', '23 march')"))
    assert "back" not in (await office.run("Tom", "leave.who_is_out('22 march', 'Liam')")).reply
