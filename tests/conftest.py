import os
import signal

import pytest

from tests.support.program import SHARED_DATA, Server, offline_environment

# Before any client library is imported, so that none finds real credentials.
_environment = offline_environment()
os.environ.clear()
os.environ.update(_environment)

# A background job ignores these, and so would every process that a test sends them to.
for _signal in signal.SIGINT, signal.SIGHUP:
    if signal.getsignal(_signal) == signal.SIG_IGN:
        signal.signal(_signal, signal.SIG_DFL)


@pytest.fixture
def serve(tmp_path):
    """Starts servers in the test's own folder. Each must end well, unless the test killed it."""
    servers = []

    def start(*options):
        servers.append(Server(tmp_path, *options))
        return servers[-1]

    yield start
    failures = [server.output() for server in servers if server.stop() not in (0, -signal.SIGKILL)]
    assert not failures


@pytest.fixture
def server(serve):
    return serve()


@pytest.fixture
def shared_data():
    if not SHARED_DATA.is_dir():
        pytest.skip(f"no test data in {SHARED_DATA}")
    return SHARED_DATA
