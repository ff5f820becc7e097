"""A file that someone sends the bot, and the options that they write with it or after it."""

import argparse
import re
import shlex
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any, NoReturn

from bot.runs.desk import Desk
from bot.runs.records import Request
from bot.surfaces.inbound import MessageWritten, SharedFile
from bot.surfaces.surface import CannotFetch, Chat
from planner.language import call_source
from planner.text import tr
from skills.core.storage.database import Database
from skills.files import uploads
from skills.hr.files import POLICY_SUFFIXES

_IMPORT = "hr.import_file"
_MEANT_FOR_IMPORT = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xls", ".xlsb", ".ods", ".numbers", *POLICY_SUFFIXES)
_OPTION = re.compile(r"(?<!\S)(?:--|—|–)(?=[a-z]{2})")
"""A phone turns two hyphens into a dash, and straight quotes into curly ones."""
_QUOTES = str.maketrans("“”", '""')


class _BadOption(Exception):
    pass


class _Options(argparse.ArgumentParser):
    """Those of `deskhand import`, which its messages name."""

    def __init__(self) -> None:
        super().__init__(add_help=False, allow_abbrev=False, argument_default=argparse.SUPPRESS)
        self.add_argument("--as", dest="kind", choices=["people", "leave", "balances", "holidays"])
        self.add_argument("--dates", choices=["day-first", "month-first"])
        self.add_argument("--from", "--on", dest="since")
        for name in ("--encoding", "--sheet", "--region", "--timezone"):
            self.add_argument(name)
        for name in ("--column", "--ignore", "--hr", "--admin"):
            self.add_argument(name, action="append")
        for name in ("--overwrite", "--skip-unknown", "--full"):
            self.add_argument(name, action="store_true")

    def error(self, message: str) -> NoReturn:
        raise _BadOption(message)


def is_about_a_file(request: Request, message: MessageWritten) -> bool:
    """Other people's words go on as a message, whatever is attached to them, such as a doctor's note."""
    if message.files and not message.text:
        return True
    return request.caller.is_hr and (any(map(_is_meant_for_import, message.files)) or bool(_OPTION.match(message.text)))


@dataclass(frozen=True)
class FileDrop:
    desk: Desk
    database: Database

    async def handle(self, request: Request, message: MessageWritten, chat: Chat) -> None:
        problem = _why_not(request, message)
        if problem:
            await self.desk.tell(request, problem)
            return
        try:
            for file in message.files:
                upload = uploads.Upload(file.name, await chat.fetch(file, uploads.MAX_BYTES), request.asked)
                await uploads.keep(self.database.session(), request.caller, upload)
            options = await uploads.add_options(self.database.session(), request.caller, _options_in(message.text))
        except CannotFetch as error:
            await self.desk.tell(request, error.args[0])
        except (_BadOption, ValueError) as error:
            await self.desk.tell(request, tr("I can't read those options: {why}.", why=str(error)))
        else:
            await self.desk.plan(request, call_source(_IMPORT, options))


def _is_meant_for_import(file: SharedFile) -> bool:
    return PurePath(file.name).suffix.lower() in _MEANT_FOR_IMPORT


def _why_not(request: Request, message: MessageWritten) -> str | None:
    if not request.caller.is_hr:
        return tr("I read files only from HR, to import them. Tell me in words what you need.")
    if not message.direct:
        return tr("I import a file only from a direct message. Send it here, and delete it where others can read it.")
    if len(message.files) > 1:
        return tr("Please send one file at a time, since each gets a card of its own.")
    if not all(map(_is_meant_for_import, message.files)):
        return tr("I can import a roster, leave, balances or holidays as CSV or xlsx, and a policy as TOML.")
    if any(file.size > uploads.MAX_BYTES for file in message.files):
        return tr("That file is over the limit of {n} MB for chat. Split it.", n=uploads.MAX_BYTES // 10**6)
    return None


def _options_in(text: str) -> dict[str, Any]:
    """Words before the first option are the import's `note`."""
    note, *written = _OPTION.split(text)
    options = vars(_Options().parse_args(shlex.split("--".join(["", *written]).translate(_QUOTES))))
    return options | {"note": note.strip()} if note.strip() else options
