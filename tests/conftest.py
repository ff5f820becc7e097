"""The example company on 2027-03-10, in front of a desk (`office`) or of the whole server (`live`)."""

import gc
import os
import socket
import subprocess
import time
from contextlib import AsyncExitStack, ExitStack, contextmanager
from shutil import which
from uuid import uuid4

import pytest
import sqlalchemy as sa
from hypothesis import settings as hypothesis

from bot.demo import example
from bot.demo.mailbox import Mailbox
from planner.models import tokens
from tests.support.company import Live, ModelServer, Office
from tests.support.countries import Countries
from tests.support.teams import Teams

hypothesis.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis.load_profile("seeded")


def pytest_collection_finish():
    """All that is loaded by now stays, so the collector need not walk it again and again."""
    gc.freeze()
    gc.set_threshold(50_000)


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


@contextmanager
def listening(command, port, folder):
    """Runs a server until the block ends, from the moment that its port is open."""
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            for _ in range(200):
                with socket.socket() as probe:
                    if not probe.connect_ex(("127.0.0.1", port)):
                        break
                time.sleep(0.05)
            yield server
        finally:
            server.kill()


@pytest.fixture
def start_redis(tmp_path):
    """Starts a Redis server with these options, and gives its URL."""
    if not which("redis-server"):
        pytest.skip("redis-server is not installed")
    with ExitStack() as servers:

        def start(*options):
            port = free_port()
            folder = tmp_path / f"redis-{port}"
            folder.mkdir()
            command = ["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", "", *options]
            servers.enter_context(listening(command, port, folder))
            return f"redis://127.0.0.1:{port}"

        yield start


@pytest.fixture
def redis_url(start_redis):
    return start_redis()


@pytest.fixture
def start_pgbouncer(postgres, tmp_path):
    """Starts a PgBouncer in transaction mode in front of the test's database, and gives its URL.

    It gives each transaction the session that has been idle longest, so that whatever relies on a session fails.
    """
    program = which("pgbouncer", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
    if not program:
        pytest.skip("pgbouncer is not installed")
    direct = sa.make_url(postgres)
    target = f"host={direct.host} port={direct.port or 5432} user={direct.username}"
    password = f" password={direct.password}" if direct.password else ""
    with ExitStack() as servers:

        def start(**options):
            port = free_port()
            usual = {"listen_addr": "127.0.0.1", "listen_port": port, "unix_socket_dir": "", "auth_type": "any"}
            usual |= {"pool_mode": "transaction", "server_round_robin": 1, "default_pool_size": 6}
            if os.geteuid() == 0:  # it will not run as root
                usual["user"] = "nobody"
            lines = [f"{name} = {value}" for name, value in (usual | options).items()]
            config = tmp_path / f"pgbouncer-{port}.ini"
            config.write_text(
                "\n".join(["[databases]", f"{direct.database} = {target}{password}", "[pgbouncer]", *lines])
            )
            servers.enter_context(listening([program, config], port, tmp_path))
            return direct.set(host="127.0.0.1", port=port).render_as_string(hide_password=False)

        yield start


@pytest.fixture
def servers_first(request):
    """A test's database and Redis have to outlive whatever uses them."""
    for name in {"database_url", "postgres", "start_redis", "start_pgbouncer"} & {*request.fixturenames}:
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
def open_countries(stack, tmp_path):
    async def make(**options):
        return await Countries.open(stack, tmp_path / uuid4().hex, **options)

    return make


@pytest.fixture
async def countries(open_countries):
    return await open_countries()


@pytest.fixture
def open_live(stack, tmp_path, mailbox, model):
    async def make(transport="socket", languages=None, with_teams=False, **settings):
        slack = await stack.enter_async_context(example.workspace())
        slack.retry_delays = (0, 0.2, 0.5)
        teams = await stack.enter_async_context(Teams(slack.users.values())) if with_teams else None
        live = Live(slack, transport, tmp_path / "data", mailbox, model, settings, languages, teams)
        return await stack.enter_async_context(live)

    return make


@pytest.fixture
async def live(open_live):
    return await open_live()


@pytest.fixture(params=["socket", "http"])
async def both(request, open_live):
    """The server, over each transport."""
    return await open_live(request.param)
