"""Reading a file that someone has sent, from any chat."""

import aiohttp

from bot.surfaces.surface import CannotFetch
from planner.text import tr

DOWNLOAD_SECONDS = 60


async def content_of(response: aiohttp.ClientResponse, most_bytes: int) -> bytes:
    content = bytearray()
    async for chunk in response.content.iter_any():
        content += chunk
        if len(content) > most_bytes:
            raise CannotFetch(tr("That file is over the limit of {n} MB for chat. Split it.", n=most_bytes // 10**6))
    return bytes(content)
