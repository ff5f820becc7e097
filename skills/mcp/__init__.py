"""MCP servers as skills. The `mcp` package is imported only once there is a server to connect to."""

from skills.mcp.config import Server
from skills.mcp.servers import Servers

__all__ = ["Server", "Servers"]
