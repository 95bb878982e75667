import subprocess

import pytest

from tests.support.program import ROOT


@pytest.fixture(scope="session")
def dist(tmp_path_factory):
    """What scripts/package makes of the binary in build/."""
    folder = tmp_path_factory.mktemp("dist")
    subprocess.run([ROOT / "scripts" / "package", folder], check=True, stdin=subprocess.DEVNULL)
    return folder
