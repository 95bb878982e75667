import subprocess
from pathlib import Path


def test_the_javascript_sdk(server):
    files = sorted(Path(__file__).parent.glob("*.test.mjs"))
    assert files
    result = subprocess.run(
        ["node", "--test", *files],
        env=server.client_environment(),
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert result.returncode == 0, result.stdout + result.stderr
