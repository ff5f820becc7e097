"""Files to and from Slack. Both scopes that they need are optional."""

import asyncio
from collections.abc import Sequence

import aiohttp
from slack_sdk.errors import SlackRequestError

from bot.surfaces.downloads import DOWNLOAD_SECONDS, content_of
from bot.surfaces.inbound import SharedFile
from bot.surfaces.slack.client import Api
from bot.surfaces.surface import CannotFetch
from planner.signals import Interrupted
from planner.text import Language, Table, tr


async def download(api: Api, file: SharedFile, most_bytes: int) -> bytes:
    """Raises `CannotFetch`. The bot's token goes only to Slack."""
    if not api.is_slacks(file.url):
        raise CannotFetch(tr("That file is not stored in Slack. Download it, and send me the copy."))
    assert api.client.session
    headers = {"Authorization": f"Bearer {api.client.token}"}
    timeout = aiohttp.ClientTimeout(DOWNLOAD_SECONDS)
    try:
        async with api.client.session.get(
            file.url, headers=headers, allow_redirects=False, timeout=timeout
        ) as response:
            if response.status >= 500 or response.status == 429:
                raise Interrupted(f"Slack's status {response.status}")
            if response.status == 404:
                raise CannotFetch(tr("Slack no longer has that file. Please send it again."))
            if response.status != 200 or response.content_type == "text/html":  # its sign-in page
                raise CannotFetch(tr("Slack won't let me read files. Ask your admin to add the scope files:read."))
            return await content_of(response, most_bytes)
    except (aiohttp.ClientError, TimeoutError):
        raise CannotFetch(tr("I could not fetch that file from Slack. Please send it again.")) from None


async def upload(api: Api, tables: Sequence[Table], language: Language, channel: str, thread: str | None) -> None:
    """One workbook. Raises as `Api.call` does."""
    from skills.files.sheets.writing import file_name, workbook_of  # openpyxl is slow to import

    content = await asyncio.to_thread(workbook_of, tables, language)
    name = file_name(tables[0], language)
    try:
        await api.call("files.upload.v2", wait=False, file=content, filename=name, channel=channel, thread_ts=thread)
    except SlackRequestError:
        raise Interrupted("Slack did not take the file") from None
