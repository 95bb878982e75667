"""`pytest --dowser`: one server for the run, and a private database for each process."""

import contextlib
import os
import secrets
from collections.abc import Iterator

import pytest

from .database import Database, DowserError
from .server import Server

_WORKER_VARIABLES = (
    "DOWSER_WORKER",
    "AWS_ACCESS_KEY_ID",
    "DATASTORE_DATASET",
    "DATASTORE_PROJECT_ID",
    "GCLOUD_PROJECT",
    "GOOGLE_CLOUD_PROJECT",
)
_UNDO_POINT = "dowser-plugin-undo"  # Not a name that a test would give its own checkpoint.
_DATABASE = pytest.StashKey[Database]()


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption(
        "--dowser",
        action="store_true",
        help="run against Dowser, and undo each test's writes to Datastore and DynamoDB",
    )


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    """Sets the environment this early because a conftest.py may make clients as it is imported."""
    if not early_config.known_args_namespace.dowser:
        return
    try:
        if not _clients_have_server():
            early_config.pluginmanager.register(_OwnServer(early_config))
        worker = f"dowser-worker-{secrets.token_hex(4)}"
        database = Database(os.environ["DOWSER_URL"], worker)
        database.reset()
    except (DowserError, OSError) as error:
        raise pytest.UsageError(f"--dowser: {error}") from error
    patch = pytest.MonkeyPatch()
    early_config.add_cleanup(patch.undo)
    for name in _WORKER_VARIABLES:
        patch.setenv(name, worker)
    early_config.stash[_DATABASE] = database


def _clients_have_server() -> bool:
    """True under `dowser exec` and in pytest-xdist's workers. DOWSER_URL alone is not enough."""
    datastore = f"http://{os.getenv('DATASTORE_EMULATOR_HOST')}"
    return os.getenv("DOWSER_URL") == datastore == os.getenv("AWS_ENDPOINT_URL_DYNAMODB")


class _OwnServer:
    """Makes the server's summary and exit status part of the run's."""

    def __init__(self, config: pytest.Config) -> None:
        self._server = Server(cwd=config.rootpath)
        config.add_cleanup(self._stop)

    def _stop(self) -> None:
        with contextlib.suppress(DowserError):
            self._server.stop()

    @pytest.hookimpl(trylast=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        try:
            self._server.stop()
        except DowserError:
            session.exitstatus = session.exitstatus or pytest.ExitCode.TESTS_FAILED

    def pytest_terminal_summary(self, terminalreporter: "pytest.TerminalReporter") -> None:
        if not terminalreporter.config.option.collectonly:
            terminalreporter.section("dowser")
            terminalreporter.write(self._server.output)


@pytest.fixture(scope="session")
def dowser(pytestconfig: pytest.Config) -> Database:
    """This process's private database, for checkpoints, faults and findings."""
    if _DATABASE not in pytestconfig.stash:
        pytest.fail("the dowser fixture needs pytest's --dowser option", pytrace=False)
    return pytestconfig.stash[_DATABASE]


@pytest.fixture(autouse=True)
def _dowser_undo(pytestconfig: pytest.Config) -> Iterator[None]:
    """Undoes a test's writes and faults. What fixtures of a wider scope wrote before it stays."""
    database = pytestconfig.stash.get(_DATABASE, None)
    if database:
        database.checkpoint(_UNDO_POINT)
    yield
    if database:
        database.clear_faults()
        database.restore(_UNDO_POINT)
