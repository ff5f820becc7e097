"""Worked examples for the model. The few that are most like the goal go into its prompt."""

EXAMPLES = {
    "I'd like 3-5 Nov off": 'leave.request(people="me", when="3-5 Nov")',
    "off ill since yesterday": 'leave.request(people="me", when="since yesterday", type="sick")',
    "give Omar and Ines Thursday afternoon off": 'leave.request(people=["Omar", "Ines"], when="Thursday afternoon")',
    "put my entire team down for 2 Jan": 'leave.request(people=people.team(), when="2 Jan")',
    "take 24 Dec off and email my manager about it": (
        'booked = leave.request(people="me", when="24 Dec")\nemail.send(to=people.manager(), about=booked)'
    ),
    "send HR an email of who is away this week": (
        'away = leave.who_is_out(when="this week")\nemail.send(to=people.hr_manager(), about=away)'
    ),
    "I need some days off": 'ask("Which dates would you like?")',
    "cancel my leave in October": 'leave.cancel(when="October")',
    "shift my day off from 2 Nov to 9 Nov": 'leave.move(when="2 Nov", to="9 Nov")',
    "approve Omar's request": 'leave.decide(person="Omar", approve=True)',
    "how much leave have I got": "leave.balance()",
    "is Ines in on 6 Sep": 'leave.who_is_out(when="6 Sep", people="Ines")',
    "who's off in finance on Thursday": 'leave.who_is_out(when="Thursday", people=people.team("finance"))',
    "take 8 Oct if nobody in my team is off then": (
        'away = leave.who_is_out(when="8 Oct", people=people.team())\n'
        'if away:\n    away\nelse:\n    leave.request(people="me", when="8 Oct")'
    ),
    "if I have over 3 days left, book 1 Dec": (
        "balance = leave.balance()\n"
        'if balance.left > 3:\n    leave.request(people="me", when="1 Dec")\nelse:\n    balance'
    ),
    "who has under 5 days left, fewest first": (
        "low = [b for b in leave.balances(people.everyone()) if b.left < 5]\nsorted(low, key=lambda b: b.left)"
    ),
    "sick days per team since 1 Sep": 'leave.report(by=["team"], when="since 1 Sep", type="sick")',
}
