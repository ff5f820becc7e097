"""Files in the stand-in: those that people attach, and Slack's three steps by which an app uploads one."""

import json
from dataclasses import dataclass

from aiohttp import web

from bot.demo.standin.blocks import Json
from bot.demo.standin.model import File, Message, SlackError
from bot.demo.standin.workspace import Workspace


@dataclass(frozen=True)
class FileStore:
    workspace: Workspace

    def start_upload(self, args: Json) -> Json:
        file = self.workspace.add_file(args["filename"], b"")
        return {"file_id": file.id, "upload_url": file.url}

    def finish_upload(self, args: Json) -> Json:
        workspace = self.workspace
        channel = args["channel_id"]
        if workspace.place(channel) != channel:
            raise SlackError("channel_not_found")
        files = [workspace.files[given["id"]] for given in json.loads(args["files"])]
        thread_ts = args.get("thread_ts")
        workspace.add(Message(channel, workspace.new_ts(), thread_ts, workspace.bot_user_id, "", files=files))
        return {"files": [file.wire() for file in files]}

    async def serve_upload(self, request: web.Request) -> web.Response:
        self._named_by(request).content = await request.read()
        return web.Response(text="OK")

    async def serve_download(self, request: web.Request) -> web.Response:
        """Without the token or the scope, Slack answers with its sign-in page."""
        has_token = request.headers.get("authorization") == f"Bearer {self.workspace.bot_token}"
        if not has_token or "files:read" not in self.workspace.scopes:
            return web.Response(text="<!doctype html><title>Sign in</title>", content_type="text/html")
        return web.Response(body=self._named_by(request).content)

    def _named_by(self, request: web.Request) -> File:
        file = self.workspace.files.get(request.match_info["id"])
        if not file:
            raise web.HTTPNotFound
        return file
