import subprocess
from pathlib import Path


def test_googles_node_client(server):
    result = subprocess.run(
        ["node", "--test", Path(__file__).with_name("client.test.mjs")],
        env=server.client_environment(),
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert result.returncode == 0, result.stdout + result.stderr
