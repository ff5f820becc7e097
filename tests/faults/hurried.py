"""An extension that shortens the server's longest waits, so that tests of a hang are over sooner."""

from planner import Hooks
from skills.connections import postgres
from skills.mcp import connection

postgres.PATIENCE = connection.START_SECONDS = 5
hooks = Hooks()
