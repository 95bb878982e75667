"""The image's entrypoint with the commands of the Compose example. Docker itself is not run."""

import os
import re
import shlex
import shutil

import pytest
import yaml

from tests.packages.harness import call
from tests.support.program import DOWSER, ROOT, Server

ENTRYPOINT = ROOT / "packages" / "docker" / "dowser-entrypoint"
HEALTH = ENTRYPOINT.with_name("dowser-health")
SERVICES = yaml.safe_load((ROOT / "examples/compose/compose.yaml").read_text())["services"]
GCLOUD = SERVICES["datastore"]["command"].replace("0.0.0.0:8081", "127.0.0.1:0")
# As Testcontainers' modules have them, for Java and for Node.
DATASTORE = "gcloud beta emulators datastore start --project test-project --host-port 127.0.0.1:0"
FIRESTORE = "gcloud beta emulators firestore start --database-mode=datastore-mode"
FIRESTORE += " --host-port=127.0.0.1:0"
DYNAMODB_LOCAL = [*shlex.split(SERVICES["dynamodb"]["command"]), "-port", "0"]


@pytest.fixture
def image(tmp_path):
    """The environment of a container, with the Dockerfile's links."""
    (tmp_path / "bin").mkdir()
    links = re.findall(r"ln -s dowser /stage/bin/(\w+)", (ROOT / "Dockerfile").read_text())
    for name in ["dowser", *links]:
        (tmp_path / "bin" / name).symlink_to(DOWSER)
    return {"PATH": f"{tmp_path}/bin:{os.environ['PATH']}", "HOME": str(tmp_path)}


@pytest.mark.parametrize(
    ("command", "status"),
    [
        (["serve", "--port", "0"], 200),
        (shlex.split(GCLOUD), 200),
        (["/bin/sh", "-c", f"exec {DATASTORE}"], 200),
        (["/bin/sh", "-c", f"exec {FIRESTORE}"], 200),
        (DYNAMODB_LOCAL, 400),
        (["java", "-Djava.library.path=./DynamoDBLocal_lib", *DYNAMODB_LOCAL], 400),
    ],
)
def test_it_serves_as_the_command_asks(tmp_path, image, command, status):
    with Server(tmp_path, command=[ENTRYPOINT, *command], **image) as server:
        assert server.request("GET", "/")[0].status == status
        assert "now" in server.control("GET", "clock")


@pytest.mark.skipif(not shutil.which("curl"), reason="needs curl")
def test_the_health_check_asks_the_address_that_is_listened_on(tmp_path, image):
    netstat = tmp_path / "bin" / "netstat"  # The real one would also list other servers.
    with Server(tmp_path, "--host", "127.0.0.2") as server:
        netstat.write_text(f"#!/bin/sh\necho tcp 0 0 {server.host} 0.0.0.0:0 LISTEN 1/gcloud\n")
        netstat.chmod(0o755)
        call(tmp_path, HEALTH, **image)
    call(tmp_path, HEALTH, status=1, **image)


def test_it_knows_dowsers_commands(tmp_path, image):
    commands = re.findall(
        r"^  ([a-z][a-z-]*) ", call(tmp_path, ENTRYPOINT, "--help", **image), re.M
    )
    assert "serve" in commands
    for command in set(commands) - {"env", "dowser"}:
        assert f"dowser {command}" in call(tmp_path, ENTRYPOINT, command, "--help", **image)
