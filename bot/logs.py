"""Logs as JSON lines with the run's id. They hold ids, timings and error classes, and no message text."""

import json
import logging
import traceback
from contextvars import ContextVar
from datetime import UTC, datetime
from pathlib import Path

run_id: ContextVar[str | None] = ContextVar("run_id", default=None)

# These quote requests, rows and tokens in their messages, so only where they logged from is kept.
_LIBRARIES = """
    microsoft_teams httpx httpcore
    slack_bolt slack_sdk dbos aiohttp asyncio sqlalchemy psycopg alembic redis fakeredis httpx2 httpcore2 urllib3
    openai mcp client mail filelock huggingface_hub
""".split()  # noqa: SIM905
_FRAMES = 8


class JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        from_a_library = record.name.partition(".")[0] in _LIBRARIES
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "event": f"{record.module}.{record.funcName}:{record.lineno}" if from_a_library else record.getMessage(),
            "run": run_id.get(),
            **getattr(record, "fields", {}),
        }
        error = record.exc_info[1] if record.exc_info else None
        if error:
            frames = traceback.extract_tb(error.__traceback__)[-_FRAMES:]
            line["error"] = type(error).__name__
            line["at"] = [f"{Path(frame.filename).name}:{frame.lineno}" for frame in frames]
        return json.dumps({key: value for key, value in line.items() if value is not None}, default=str)


def configure(level: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(JsonLines())
    logging.basicConfig(level=level, handlers=[handler], force=True)
    logging.getLogger("dbos").addHandler(handler)
    for library in _LIBRARIES:
        logging.getLogger(library).setLevel(logging.WARNING)
