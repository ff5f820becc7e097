"""Help, for the asker's roles. People type the examples, so those are not translated."""

from collections.abc import Collection

from planner.text import Text, lines, tr

EXAMPLES = {
    "employee": (
        "friday off please",
        "sick today",
        "who's out next week?",
        "how many days do I have left?",
        "cancel my April leave",
        "every Friday at 4pm send me who's out next week",
    ),
    "manager": (
        "what is waiting for my approval?",
        "my team's balances",
        "team calendar",
        "book my team off next Monday, then email HR",
    ),
    "hr": (
        "all waiting requests",
        "leave by team and type",
        "who will lose days at year end?",
        "add a new starter",
        "export leave",
    ),
    "admin": ("model spend this month",),
}


def help_text(roles: Collection[str] = ()) -> Text:
    headings = {
        "manager": tr("For your team:"),
        "hr": tr("For HR, who can also send me a file:"),
        "admin": tr("As admin:"),
    }
    said: list[str] = [
        tr("Tell me what you need. I show exactly what I will do, and nothing changes until you confirm it.")
    ]
    said += [f"• {example}" for example in EXAMPLES["employee"]]
    for role, heading in headings.items():
        if role in roles:
            said += [heading, *(f"• {example}" for example in EXAMPLES[role])]
    commands = "book, balance, bookings, out, calendar, pending, automations, usage, help"
    said.append(tr("Commands: /deskhand {commands}.", commands=commands))
    return lines(said)
