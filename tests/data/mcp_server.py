"""An MCP server of the older protocol, written out so that it can misbehave. It lists two tools a page."""

import json
import os
import sys
import time

MODE = sys.argv[1] if len(sys.argv) > 1 else ""
SCHEMA = {"type": "object", "properties": {"from": {"type": "string", "maxLength": 30}}}
NAMES = ["echo", "get-sum", "get_sum", "pid", "env", "grow", "fail", "die", "hang", "flood", "picture", "gone"]
tools = [{"name": name, "inputSchema": SCHEMA, "annotations": {"readOnlyHint": True}} for name in NAMES]
tools.append({"name": "wordy", "description": "long " * 100_000, "inputSchema": SCHEMA})
tools.append({"name": "invalid", "inputSchema": {"type": "object", "properties": {"a": {"enum": 3}}}})


def send(**message):
    print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)


def call(name, arguments):
    if name == "die":
        os._exit(1)
    while name == "flood":
        sys.stdout.write("x" * 65_536)
    if name == "grow":
        tools.append({"name": "grown", "inputSchema": SCHEMA})
        send(method="notifications/tools/list_changed")
    if name == "picture":
        return {"content": [{"type": "image", "data": "AAAA", "mimeType": "image/png"}]}
    text = {"echo": arguments.get("from"), "pid": str(os.getpid()), "env": json.dumps(dict(os.environ))}.get(name, name)
    return {"content": [{"type": "text", "text": text}], "isError": name == "fail"}


print("Starting with", os.environ.get("TOKEN"), flush=True)
if MODE == "mute":
    time.sleep(600)
for line in sys.stdin:
    request = json.loads(line)
    method, params = request.get("method"), request.get("params") or {}
    if "id" not in request or params.get("name") == "hang":
        continue
    if method == "initialize":
        capabilities, info = {"tools": {"listChanged": True}}, {"name": "test", "version": "1"}
        send(
            id=request["id"], result={"protocolVersion": "2025-06-18", "capabilities": capabilities, "serverInfo": info}
        )
    elif method == "tools/list":
        start = int(params.get("cursor") or 0)
        more = {"nextCursor": str(start + 2)} if start + 2 < len(tools) or MODE == "endless" else {}
        send(id=request["id"], result={"tools": tools[start : start + 2], **more})
    elif method == "tools/call" and params["name"] != "gone":
        send(id=request["id"], result=call(params["name"], params.get("arguments") or {}))
    else:
        send(id=request["id"], error={"code": -32601, "message": "Not found"})
