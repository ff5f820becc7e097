"""`deskhand demo`, as a newcomer meets it: no key, no server, and here no embedding model either."""

import asyncio
import re
import shutil
import sys

import pytest
from playwright.async_api import async_playwright, expect

from bot.demo.example import MAIN_JOB
from tests.support.processes import environment

# The demo must use none of these.
CONFIGURED = {
    "database_url": "postgresql://127.0.0.1:1/none",
    "redis_url": "redis://127.0.0.1:1",
    "smtp_url": "not a url",
    "mcp_file": "missing.json",
    "host": "0.0.0.0",
}
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


@pytest.fixture
async def demo(tmp_path):
    started = []

    async def start(*arguments, **settings):
        variables = environment(tmp_path / "real", **CONFIGURED | settings)
        variables |= {"SLACK_BOT_TOKEN": "wrong", "HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path / "hub")}
        command = [sys.executable, "-m", "bot", "demo", *arguments]
        started.append(
            await asyncio.create_subprocess_exec(*command, env=variables, cwd=tmp_path, stdout=asyncio.subprocess.PIPE)
        )
        return started[-1]

    yield start
    for process in started:
        if process.returncode is None:
            process.terminate()
        assert await process.wait() == 0
    assert not (tmp_path / "real").exists()


async def test_the_terminal_demo_prints_the_card_the_receipt_and_the_email(demo):
    printed = (await (await demo("--terminal", now=None)).communicate())[0].decode()
    assert re.search(
        r"Here is what I'll do.*0 model calls.*Done\..*In the mailbox.*To: Helen Okafor", printed, re.DOTALL
    )


@pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not installed")
async def test_the_main_job_and_an_approval_in_a_browser(demo):
    (url,) = re.findall(r"http://127\.0\.0\.1:\d+", (await (await demo()).stdout.readline()).decode())
    expect.set_options(timeout=20_000)
    async with async_playwright() as playwright:
        page = await (await playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)).new_page()
        requested = []
        page.on("request", lambda request: requested.append(request.url))
        await page.goto(url)
        replies = page.get_by_role("log").get_by_role("article", name="Message from Deskhand")

        def person(name):
            return page.get_by_role("navigation", name="People").get_by_role("button", name=name)

        async def say(text):
            await page.get_by_role("textbox", name="Message").fill(text)
            await page.keyboard.press("Enter")

        draft = page.get_by_role("textbox", name="Message")
        await expect(page.get_by_role("heading", name="Hello, Priya")).to_be_in_viewport()
        await draft.fill("half a thought")
        await replies.get_by_label("Reason").fill("not yet sure")
        await person("Liam").click()
        await expect(draft).to_have_value("")
        await person("Priya Raman").click()
        await expect(draft).to_have_value("half a thought")
        await expect(replies.get_by_label("Reason")).to_have_value("not yet sure")

        await page.get_by_role("group", name="Suggestions").get_by_role("button", name=MAIN_JOB).click()
        await replies.get_by_role("button", name="Confirm").press("Enter")
        await expect(draft).to_be_focused()
        await expect(replies.last).to_contain_text(re.compile("Done.*Mon 15 Mar.*Zoë", re.DOTALL))
        await expect(page.get_by_role("region", name="Mailbox")).to_contain_text("helen.okafor@example.com")
        await expect(page.get_by_role("region", name="Inspector")).to_contain_text("leave.request(")

        await person("Liam").click()
        await say("next friday off pls")
        await replies.get_by_role("button", name="Confirm").click()
        await expect(person("Priya Raman").get_by_role("img", name="1 unread")).to_be_visible()
        await person("Priya Raman").click()
        notice = replies.filter(has_text="Liam O'Connor asks")
        markup = "<img src=x onerror=alert(1)> *enjoy*"
        await notice.get_by_label("Reason").fill(markup)
        await notice.get_by_role("button", name="Approve").click()
        await person("Liam").click()
        await expect(replies.last).to_contain_text(f"approved your annual leave, Fri 19 Mar (1 day).\nReason: {markup}")

        await say(markup)
        await expect(replies.last).to_contain_text("Is it one of these?")
        await expect(page.get_by_role("log").locator("img[src=x]")).to_have_count(0)
        assert all(address.startswith(url) for address in requested)
