"""Steps that the tests of leave share."""

from skills.leave import notices

SICK = ", type='sick'"


def book(when, more="", people="me"):
    return f"leave.request({people!r}, {when!r}{more})"


async def upkeep(office):
    async with (at := office.app.workplace()).transaction():
        await notices.follow_up_all(at)
        await notices.warn_of_expiry(at)


async def with_policy(open_office, tmp_path, text, **settings):
    (path := tmp_path / "policy.toml").write_text(text)
    return await open_office(policy_file=path, **settings)


async def last_notice(office, name):
    return (await office.notices(name))[-1].plain


async def play(office, *steps):
    """Each step is a name and a plan, and has to go through. Gives the last reply."""
    for name, plan in steps:
        done = await office.run(name, plan)
        assert done.outcome == "done", done.reply
    return done.reply
