"""Starts an emulator as other projects' test harnesses do, and makes one query that needs an index.

Run as `harness.py STYLE`, under `dowser exec --shim`.
"""

import json
import os
import signal
import socket
import subprocess
import sys
import time
import urllib.request


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def post(host, path, body=None):
    text = json.dumps(body) if body else ""
    request = urllib.request.Request(
        f"http://{host}{path}", text.encode(), {"Content-Type": "application/json"}
    )
    with urllib.request.urlopen(request) as response:
        return response.read()


def query(host, kind):
    gql = {"queryString": f"SELECT * FROM {kind} ORDER BY a, b"}
    post(host, "/v1/projects/test:runQuery", {"gqlQuery": gql})


def next_ids(host):
    keys = [{"path": [{"kind": "Job"}]}] * 3
    reply = json.loads(post(host, "/v1/projects/test:allocateIds", {"keys": keys}))
    return [int(key["path"][0]["id"]) for key in reply["keys"]]


def wait_for_line(stream, wanted):
    lines = []
    while not lines or wanted not in lines[-1]:
        lines.append(stream.readline())
        assert lines[-1], f"ended before {wanted!r}: {lines}"
    return lines


def polls_the_port():
    """Two workers, each from its own folder, that end their emulators with SIGTERM."""
    workers = []
    for kind in ("First", "Second"):
        os.makedirs(kind, exist_ok=True)
        port = free_port()
        line = (
            f"gcloud beta emulators datastore start --project=app --host-port=:{port} "
            "--no-store-on-disk --use-firestore-in-datastore-mode"
        )
        workers.append((kind, port, subprocess.Popen(line.split(), cwd=kind)))
    for kind, port, process in workers:
        while process.poll() is None and socket.socket().connect_ex(("127.0.0.1", port)):
            time.sleep(0.01)
        try:
            query(f"localhost:{port}", kind)
        except urllib.error.HTTPError as refusal:
            print(refusal.code)
        process.terminate()
        assert process.wait() == 0
        assert socket.socket().connect_ex(("127.0.0.1", port)), "the port is still open"


def probes_then_shuts_down():
    probe = (
        "gcloud components list --quiet --filter=id:cloud-firestore-emulator "
        "--format=value(state.name)"
    )
    assert subprocess.check_output(probe.split(), text=True) == "Installed\n"
    host = f"localhost:{free_port()}"
    line = f"gcloud emulators firestore start --database-mode datastore-mode --host-port {host}"
    process = subprocess.Popen(
        line.split(), stderr=subprocess.PIPE, text=True, start_new_session=True
    )
    wait_for_line(process.stderr, "[firestore] Dev App Server is now running.")
    assert min(next_ids(host)) > 1000
    query(host, "Bug")
    post(host, "/shutdown")
    assert process.wait() == 0


def reads_the_environment():
    line = (
        "gcloud beta emulators datastore start --data-dir=stale --data-dir=state --consistency=1 "
        f"--host-port=localhost:{free_port()} --project=fuzz --no-store-on-disk"
    )
    process = subprocess.Popen(line.split(), stderr=subprocess.PIPE, text=True)
    wait_for_line(process.stderr, "[datastore] Dev App Server is now running.")
    exports = subprocess.check_output(
        ["gcloud", "beta", "emulators", "datastore", "env-init", "--data-dir=state"], text=True
    )
    variables = dict(line.removeprefix("export ").split("=") for line in exports.splitlines())
    assert variables["DATASTORE_PROJECT_ID"] == "fuzz"
    assert os.listdir("state") == ["env.yaml"] and not os.path.exists("stale")
    host = variables["DATASTORE_EMULATOR_HOST"]
    for _ in range(2):
        assert next_ids(host) == [1, 2, 3]
        post(host, "/reset")
    query(host, "Crash")
    process.send_signal(signal.SIGKILL)


def walks_away():
    port = free_port()
    line = f"gcloud emulators datastore start --host-port=:{port} --no-store-on-disk"
    process = subprocess.Popen(
        line.split(), stderr=subprocess.PIPE, text=True, start_new_session=True
    )
    wait_for_line(process.stderr, "is now running")
    query(f"localhost:{port}", "Left")
    print(port, process.pid)


globals()[sys.argv[1]]()
