"""Files to and from Teams, which keeps them in the person's own OneDrive and allows them only in their own chat."""

import asyncio
from collections.abc import Sequence

import aiohttp
from yarl import URL

from bot.surfaces.downloads import DOWNLOAD_SECONDS, content_of
from bot.surfaces.inbound import SharedFile
from bot.surfaces.surface import CannotFetch
from bot.surfaces.teams.client import Json, Posting
from planner.signals import Interrupted
from planner.text import Language, Table, tr, worded

_CONSENT = "application/vnd.microsoft.teams.card.file.consent"
_INFO = "application/vnd.microsoft.teams.card.file.info"
_MICROSOFT_DOMAINS = (".sharepoint.com", ".sharepoint.us")


class TeamsFiles:
    """Their addresses carry their own permission, so the bot's token is never sent."""

    def __init__(self, session: aiohttp.ClientSession, standin_url: str | None) -> None:
        self._session = session
        self._standin_url = standin_url

    async def download(self, file: SharedFile, most_bytes: int) -> bytes:
        if not self._is_microsofts(file.url):
            raise CannotFetch(tr("That file is not stored in Teams. Download it, and send me the copy."))
        failed = CannotFetch(tr("I could not fetch that file from Teams. Please send it again."))
        timeout = aiohttp.ClientTimeout(DOWNLOAD_SECONDS)
        try:
            async with self._session.get(
                URL(file.url, encoded=True), allow_redirects=False, timeout=timeout
            ) as response:
                if response.status >= 500 or response.status == 429:
                    raise Interrupted(f"Teams's status {response.status}")
                if response.status != 200:
                    raise failed
                return await content_of(response, most_bytes)
        except (aiohttp.ClientError, TimeoutError):
            raise failed from None

    async def upload(self, tables: Sequence[Table], language: Language, where: Json) -> Posting | None:
        """`where` comes with the person's consent. Gives the message that shows the file, or None if it failed."""
        if not self._is_microsofts(where["uploadUrl"]):
            return None
        _, content = await _workbook(tables, language)
        headers = {"Content-Range": f"bytes 0-{len(content) - 1}/{len(content)}"}
        url = URL(where["uploadUrl"], encoded=True)
        try:
            async with self._session.put(url, data=content, headers=headers, allow_redirects=False) as response:
                if response.status not in (200, 201):
                    return None
        except (aiohttp.ClientError, TimeoutError):
            return None
        info = {"uniqueId": where.get("uniqueId"), "fileType": where.get("fileType")}
        file = {"contentType": _INFO, "contentUrl": where.get("contentUrl"), "name": where.get("name"), "content": info}
        return Posting("Deskhand", file)

    def _is_microsofts(self, address: str) -> bool:
        url = URL(address)
        if self._standin_url:
            return url.absolute and url.origin() == URL(self._standin_url).origin()
        return url.scheme == "https" and (url.host or "").endswith(_MICROSOFT_DOMAINS)


async def consent_card(tables: Sequence[Table], language: Language, message: str) -> Posting:
    """Teams has the person allow each file. The card carries the outbox id of the message that holds the rows."""
    name, content = await _workbook(tables, language)
    context = {"message": message}
    asking = {"sizeInBytes": len(content), "acceptContext": context, "declineContext": context}
    asking["description"] = worded(tr("Your spreadsheet"), language)
    return Posting("Deskhand", {"contentType": _CONSENT, "name": name, "content": asking})


async def _workbook(tables: Sequence[Table], language: Language) -> tuple[str, bytes]:
    from skills.files.sheets.writing import file_name, workbook_of  # openpyxl is slow to import

    return file_name(tables[0], language), await asyncio.to_thread(workbook_of, tables, language)
