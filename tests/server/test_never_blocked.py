"""Nothing outside the server can make it stop answering."""

import fcntl
import http.client
import json
import os
import subprocess
from contextlib import contextmanager

import pytest

from tests.support.advice import declare, declared, findings, index_of, query, refused, rules
from tests.support.program import DOWSER, GREETING, offline_environment, wait_until


@contextmanager
def locked(folder):
    """As another Dowser holds it while it writes a file there."""
    folder.mkdir(exist_ok=True)
    descriptor = os.open(folder, os.O_RDONLY)
    fcntl.flock(descriptor, fcntl.LOCK_EX)
    yield
    os.close(descriptor)


def test_locked_files_are_written_once_they_are_free(tmp_path, server):
    with locked(tmp_path), locked(tmp_path / ".dowser"):
        assert not refused(query(server, "K", "a= t"))
        assert server.request("GET", "/")[0].status == 200
        assert "cannot add K(a, t) yet" in server.output()
        assert not (tmp_path / "index.yaml").exists()
    wait_until(lambda: "added K(a, t)" in server.output())
    wait_until((tmp_path / ".dowser" / "shapes.jsonl").exists)
    assert declared(tmp_path) == [index_of("K", "a t")]
    assert rules(findings(tmp_path)) == []


def test_a_slow_redirection_into_the_index_file_is_not_lost(tmp_path, serve):
    declare(tmp_path, index_of("K", "a t"), index_of("K", "b t"))
    text = (tmp_path / "index.yaml").read_text()
    server = serve()
    with (tmp_path / "index.yaml").open("w") as file:
        assert not refused(query(server, "K", "a= t"))
        file.write(text)
    assert server.stop() == 0
    assert (tmp_path / "index.yaml").read_text() == text


def test_a_stderr_that_nobody_reads_stops_neither_answers_nor_the_end(tmp_path):
    command = [DOWSER, "serve", "--port", "0", "--require-indexes"]
    with subprocess.Popen(
        command, cwd=tmp_path, env=offline_environment(), stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            port = int(GREETING.search(process.stderr.readline())[2])
            connection = http.client.HTTPConnection("127.0.0.1", port, timeout=60)
            for number in range(200):
                gql = f"SELECT * FROM K{number} ORDER BY a, {'b' * 1000}"
                body = json.dumps({"gqlQuery": {"queryString": gql}})
                connection.request("POST", "/v1/projects/p:runQuery", body)
                assert "no matching index" in connection.getresponse().read().decode()
            process.terminate()
            assert process.wait(timeout=60) == 0
        finally:
            process.kill()


@pytest.mark.second_thread
def test_advice_on_a_large_log_is_the_same_from_the_second_thread(tmp_path, serve):
    server = serve("--no-index-updates")
    for number in range(600):
        query(server, f"K{number % 7}", f"p{number}= t")
    assert len(server.control("GET", "shapes")["shapes"]) == 600
    report = server.control("GET", "report")["findings"]
    server.stop()
    assert report == findings(tmp_path)
