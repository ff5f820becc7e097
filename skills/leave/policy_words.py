"""The function that gives the rules which hold for someone, in words."""

from collections.abc import Iterator
from datetime import date
from decimal import Decimal

from planner import Ask, Option, Text
from planner.text import MODEL, lines, listing, tr
from skills.core.arguments.types import ME
from skills.core.days import describe_days
from skills.core.people.person import HR, Person
from skills.core.people.regions.reading import read_region
from skills.core.policy.policy import ANNUAL, DEFAULT, CarryOver, Policy, day_in
from skills.core.policy.rule import MANAGER, MANAGERS_MANAGER, Rule, is_among
from skills.core.policy.type_names import type_name
from skills.core.workplace import Workplace
from skills.leave.approvers import Approvers
from skills.leave.domain.earning import rate_on
from skills.leave.wording import day_count, sentences

_LONGEST_PLACE = 100


async def policy(at: Workplace, person: Person = ME, place: str | None = None) -> Text:
    """Someone's leave rules, or a country's: allowance, carry-over, notice, approval steps and types of leave."""
    if place:
        found = _policy_of_place(at, place)
        heading = tr("The {policy} policy:", policy=found.name)
        allowance = tr(
            "Allowance: {days} a year, unless the roster gives another.", days=_amount(found, found.allowance)
        )
        return _listed(heading, [allowance, *_terms(found), *_rules(at, found, None)])
    found = at.policies.of(person, at.today)
    approvers = await Approvers.load(at, [person])
    said = [*_terms(found), *_rules(at, found, person.terms_on(at.today).team)]
    approver = approvers.usual(person)
    if approver:
        said.append(tr("Requests go to {approver}.", approver=approver))
    if approvers.sees(person, only_annual=True):
        years = at.years(person)
        days = found.measure.describe(rate_on(years, at.today, years.year_of(at.today)).days)
        readers = {*approvers.readers(person, only_annual=True), MODEL}
        said.insert(0, tr("Allowance: {days} a year.", days=Text.private(days, readers, tr("(private)"))))
    if found.name == DEFAULT:
        return _listed(tr("Leave rules for {person}:", person=person), said)
    return _listed(tr("Leave rules for {person}, by the {policy} policy:", person=person, policy=found.name), said)


def _policy_of_place(at: Workplace, place: str) -> Policy:
    file = at.policies.file
    name = place.strip().lower()
    if name in file.policies:
        return file.policies[name]
    try:
        region = read_region(place[:_LONGEST_PLACE])
    except ValueError:
        question = tr("Which policy: {names}?", names=listing(file.policies, "or"))
        raise Ask(question, about=place, options=[Option(name, name) for name in file.policies]) from None
    return file.policy_for(Person(name="", email="", region=region).terms)


def _listed(heading: Text, said: list[Text]) -> Text:
    return lines([heading, *(Text("• ", line) for line in said)])


def _amount(policy: Policy, amount: Decimal) -> Text:
    return policy.measure.describe(policy.measure.days(amount))


def _yearly(month_day: str) -> date:
    return day_in(2000, month_day)


def _terms(policy: Policy) -> Iterator[Text]:
    earned = {
        "upfront": tr("The whole allowance is there from that day."),
        "monthly": tr("Leave is earned each month."),
        "semimonthly": tr("Leave is earned twice a month."),
        "fortnightly": tr("Leave is earned every two weeks."),
    }
    yield sentences(
        tr("The leave year starts on {day:d MMMM}.", day=_yearly(policy.year_starts)), earned[policy.accrual]
    )
    if policy.balance_cap is not None:
        yield tr("Nothing is earned while the balance is at {cap}.", cap=_amount(policy, policy.balance_cap))
    yield tr("Carry-over: {rule}", rule=_carry_over(policy, policy.carry_over))
    for step in policy.tenure:
        yield tr("After {n} years of service: {days} more a year.", n=step.years, days=_amount(policy, step.extra))
    if policy.pro_rata:
        yield tr("Starters and leavers get their share of the year.")
    for name in policy.types:
        if name != ANNUAL:
            yield Text(type_name(name), ": ", sentences(*_type_terms(policy, name)))


def _carry_over(policy: Policy, rule: CarryOver) -> Text:
    if not rule.cap:
        return tr("none. No unused leave carries into the next year.")
    if rule.cap == "all":
        amount = tr("all unused leave carries into the next year.")
    else:
        amount = tr("up to {days} can be carried into the next year.", days=_amount(policy, rule.cap))
    if not rule.expires:
        return amount
    return sentences(amount, tr("It must be taken by {day:d MMMM}.", day=_yearly(rule.expires)))


def _type_terms(policy: Policy, name: str) -> Iterator[Text]:
    kind = policy.kind(name)
    if kind.working:
        yield tr("working from home, which costs no leave.")
    elif kind.earned:
        yield tr("time off that you claim for extra work, and your approver grants.")
    elif kind.spends_annual:
        yield tr("it comes out of annual leave.")
    elif kind.own_allowance is not None:
        yield tr("{days} a year, apart from annual leave.", days=_amount(policy, kind.own_allowance))
    else:
        yield tr("no set limit, and it does not come out of annual leave.")
    if kind.carry_over:
        yield tr("Carry-over: {rule}", rule=_carry_over(policy, kind.carry_over))
    if not policy.is_paid(name):
        yield tr("It is not paid.")
    yield tr("It needs approval.") if kind.needs_approval else tr("It needs no approval.")


def _rules(at: Workplace, policy: Policy, team: str | None) -> list[Text]:
    """With no team, those of every team."""
    said = []
    for rule in at.policies.file.rules:
        is_for_the_team = team is None or not rule.teams or is_among(team, rule.teams)
        demands = list(_demands(at, rule))
        if demands and is_for_the_team and (not rule.policies or policy.name in rule.policies):
            said.append(tr("{requests}: {demands}.", requests=_covered(rule), demands=listing(demands)))
    if not any(rule.notice_days for rule in at.policies.file.rules):
        said.append(tr("No period of notice is set."))
    return said


def _covered(rule: Rule) -> Text:
    covered = (
        tr("Requests for {types} leave", types=listing(map(type_name, rule.types), "or"))
        if rule.types
        else tr("Requests")
    )
    if rule.over_days is not None:
        covered = tr("{requests} of over {days}", requests=covered, days=day_count(rule.over_days))
    if rule.teams:
        covered = tr("{requests} in {teams}", requests=covered, teams=listing(rule.teams))
    return covered


def _demands(at: Workplace, rule: Rule) -> Iterator[Text]:
    if rule.notice_days:
        yield tr("notice of {days}", days=day_count(Decimal(rule.notice_days)))
    if rule.blackout and rule.blackout[1] >= at.today:
        yield tr("none on {dates}", dates=describe_days(at, *rule.blackout))
    if rule.most_away:
        yield tr("at most {n} of a team away at once", n=rule.most_away)
    if rule.approvers:
        names = {MANAGER: tr("the manager"), MANAGERS_MANAGER: tr("the manager's manager"), HR: tr("HR")}
        in_turn = Text(", ", tr("then"), " ").join(names.get(step, step) for step in rule.approvers)
        yield tr("approval by {approvers}", approvers=in_turn)
