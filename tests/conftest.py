"""The example company on 2027-03-10, in front of a desk (`office`) or of the whole server (`live`)."""

import os
import socket
import subprocess
import time
from contextlib import AsyncExitStack
from shutil import which
from uuid import uuid4

import pytest
import sqlalchemy as sa
from hypothesis import settings as hypothesis

from bot.demo import example
from bot.demo.mailbox import Mailbox
from planner import tokens
from tests.support import Live, ModelServer, Office

hypothesis.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis.load_profile("seeded")


@pytest.fixture(autouse=True)
def no_vocabulary_download(monkeypatch):
    monkeypatch.setattr(tokens, "_start_loading", lambda: None)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@pytest.fixture
def postgres():
    """A new database on the server that TEST_POSTGRES_URL names."""
    if not (url := os.environ.get("TEST_POSTGRES_URL")):
        pytest.skip("TEST_POSTGRES_URL is not set")
    server, name = sa.make_url(url), f"test_{uuid4().hex}"
    engine = sa.create_engine(server.set(drivername="postgresql+psycopg"), isolation_level="AUTOCOMMIT")
    with engine.connect() as connection:
        connection.exec_driver_sql(f"CREATE DATABASE {name}")
        yield server.set(database=name).render_as_string(hide_password=False)
        connection.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")
    engine.dispose()


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request):
    """Runs a test on both databases."""
    return request.getfixturevalue("postgres") if request.param == "postgresql" else None


@pytest.fixture
def redis_url(tmp_path):
    if not which("redis-server"):
        pytest.skip("redis-server is not installed")
    port = free_port()
    command = ["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.DEVNULL) as server:
        for _ in range(100):
            with socket.socket() as probe:
                if not probe.connect_ex(("127.0.0.1", port)):
                    break
            time.sleep(0.05)
        yield f"redis://127.0.0.1:{port}"
        server.terminate()


@pytest.fixture
def servers_first(request):
    """A test's database and Redis have to outlive whatever uses them."""
    for name in {"database_url", "postgres", "redis_url"} & {*request.fixturenames}:
        request.getfixturevalue(name)


@pytest.fixture
async def stack(servers_first):
    async with AsyncExitStack() as stack:
        yield stack


@pytest.fixture
async def mailbox(stack):
    return await stack.enter_async_context(Mailbox())


@pytest.fixture
async def model(stack):
    return await stack.enter_async_context(ModelServer())


@pytest.fixture
def open_office(stack, tmp_path, mailbox, model):
    async def make(**settings):
        return await stack.enter_async_context(Office.opened(tmp_path / uuid4().hex, mailbox, model, **settings))

    return make


@pytest.fixture
async def office(open_office):
    return await open_office()


@pytest.fixture
def open_live(stack, tmp_path, mailbox, model):
    async def make(transport="socket", **settings):
        slack = await stack.enter_async_context(example.workspace())
        slack.retry_delays = (0, 0.2, 0.5)
        return await stack.enter_async_context(Live(slack, transport, tmp_path / "data", mailbox, model, settings))

    return make


@pytest.fixture
async def live(open_live):
    return await open_live()


@pytest.fixture(params=["socket", "http"])
async def both(request, open_live):
    """The server, over each transport."""
    return await open_live(request.param)
