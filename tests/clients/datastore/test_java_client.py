import shutil
import subprocess
from pathlib import Path

import pytest

from bench.peers import google_jars


def test_googles_java_client(server, tmp_path):
    # The first holds the client, and the second the HTTP library beneath it.
    jars = google_jars().values()
    if len(jars) < 2 or not shutil.which("javac"):
        pytest.skip("needs a JDK, and the jars of gcloud's Datastore and Firestore emulators")
    classes = ["-cp", ":".join(map(str, [*jars, tmp_path]))]
    sources = Path(__file__).with_name("java").iterdir()
    subprocess.run(["javac", "-proc:none", *classes, "-d", tmp_path, *sources], check=True)
    printed = subprocess.check_output(["java", *classes, "JavaClient", server.host], text=True)
    assert printed.splitlines() == [
        "written 200",
        "found 1 missing 1",
        "first 200",
        "again ALREADY_EXISTS",
    ]
    assert "name: rank\n    direction: desc" in (tmp_path / "index.yaml").read_text()
