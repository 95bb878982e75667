"""The index file and the shape log while a server runs."""

import json
import os
import resource
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.advice import declare, declared, findings, index_of, put, query, refused, rules
from tests.support.program import run


@pytest.fixture
def vectors(shared_data):
    lines = (shared_data / "index-vectors.jsonl").read_text().splitlines()
    return [vector for vector in map(json.loads, lines) if not vector["disputed"]]


def test_every_vector_is_refused_or_served_as_by_google(tmp_path, serve, vectors):
    declare(tmp_path, *(index for vector in vectors for index in vector["declared"]))
    before = (tmp_path / "index.yaml").read_bytes()
    server = serve("--require-indexes")
    for vector in vectors:
        answer = server.datastore("runQuery", {"query": vector["query"]})
        assert refused(answer) != vector["served"], vector
    assert (tmp_path / "index.yaml").read_bytes() == before


def test_every_vector_gets_googles_index(tmp_path, serve, vectors):
    server = serve()
    for start in range(0, len(vectors), 40):
        batch = vectors[start : start + 40]
        old = [index for vector in batch for index in vector["declared"]]
        declare(tmp_path, *old)
        for vector in batch:
            assert "error" not in server.datastore("runQuery", {"query": vector["query"]}), vector
        assert declared(tmp_path) == old + [v["perfect"] for v in batch if not v["served"]]


def test_says_what_it_adds_and_only_adds_it_once(tmp_path, server):
    query(server, "Task", "done=")
    assert not (tmp_path / "index.yaml").exists()
    for _ in range(2):
        query(server, "Task", "y= -due")
    assert (tmp_path / "index.yaml").read_text() == (
        'indexes:\n- kind: Task\n  properties:\n  - name: "y"\n  - name: due\n    direction: desc\n'
    )
    server.stop()
    assert "--index-file" in server.output()
    assert "Task(y, -due) to index.yaml\n  for SELECT * FROM Task WHERE y = @1" in server.output()
    assert "2 Datastore query shapes seen, 1 index added" in server.output()


def test_an_exploding_index_is_split(tmp_path, server):
    put(server, "Widget", "w", X=[1, 2, 3, 4], Y=[1, 2, 3], Date=1)
    assert len(query(server, "Widget", "X= Y= Date")["batch"]["entityResults"]) == 1
    assert declared(tmp_path) == [index_of("Widget", "X Date"), index_of("Widget", "Y Date")]


def test_a_merge_under_one_inequality_is_left_as_it_is(tmp_path, server):
    declare(tmp_path, index_of("K", "a t"), index_of("K", "b t"))
    assert not refused(query(server, "K", "a= b= t>"))
    assert len(declared(tmp_path)) == 2


def test_a_disputed_merge_is_answered_but_not_relied_on(tmp_path, serve):
    declare(tmp_path, index_of("K", "a t u"), index_of("K", "b t u"))
    strict = serve("--require-indexes")
    assert not refused(query(strict, "K", "a= b= t> u>"))
    assert "disputed" in strict.output()
    query(serve(), "K", "a= b= t> u>")
    assert declared(tmp_path)[2:] == [index_of("K", "a b t u")]


def test_an_edit_counts_for_the_very_next_query(tmp_path, serve):
    server = serve("--require-indexes")
    for name in "ab" * 20:
        declare(tmp_path, index_of("K", f"{name} t"))
        assert refused(query(server, "K", "a= t")) == (name != "a")
    assert "refused a query: index.yaml lacks K(a, t)" in server.output()


def test_a_file_broken_mid_run_is_left_alone(tmp_path, serve):
    declare(tmp_path, index_of("K", "a t"))
    strict, writer = serve("--require-indexes"), serve()
    broken = "indexes:\n- kind: K\n  propertes:\n"
    (tmp_path / "index.yaml").write_text(broken)
    assert not refused(query(strict, "K", "a= t"))
    assert not refused(query(writer, "K", "b= t"))
    assert (tmp_path / "index.yaml").read_text() == broken
    assert writer.output().count("warning: index.yaml:3: unknown key") == 1
    start = run(tmp_path, "serve", "--port", "0")
    assert start.returncode == 2 and "index.yaml:3: " in start.stderr

    declare(tmp_path)
    query(writer, "K", "b= t")
    assert declared(tmp_path) == [index_of("K", "b t")]


def test_the_log_survives_a_kill(tmp_path, serve):
    server = serve("--no-index-updates")
    query(server, "K", "a= t")
    query(server, "K", "b= t")
    server.process.kill()
    server.process.wait()
    assert rules(findings(tmp_path)) == ["missing-index"] * 2
    assert not (tmp_path / "index.yaml").exists()


def test_parallel_runs_lose_nothing(tmp_path, serve):
    def work(name, server):
        for number in range(30):
            query(server, "K", f"{name}{number}= t")
            query(server, "K", f"both{number}= t")
        server.stop()

    with ThreadPoolExecutor() as pool:
        list(pool.map(work, "ab", [serve(), serve()]))
    assert len(declared(tmp_path)) == 90
    shapes = serve().control("GET", "shapes")["shapes"]
    assert sorted(shape["count"] for shape in shapes) == [1] * 60 + [2] * 30
    assert all(len(shape["indexes"]) == 1 for shape in shapes)


def test_an_unwritable_place_costs_the_files_but_not_the_run(tmp_path, serve):
    (tmp_path / "blocked").write_text("not a folder")
    server = serve("--shape-log", "blocked/shapes.jsonl")
    assert not refused(query(server, "K", "a= t"))
    assert not refused(query(server, "K", "b= t"))
    assert len(server.control("GET", "shapes")["shapes"]) == 2
    assert server.stop() == 0
    assert server.output().count("cannot write the shape log") == 1


@pytest.mark.skipif(os.geteuid() == 0, reason="root may write to any file")
def test_a_read_only_index_file_stays_as_it_is(tmp_path, serve):
    declare(tmp_path)
    (tmp_path / "index.yaml").chmod(0o444)
    server = serve()
    assert not refused(query(server, "K", "a= t"))
    assert "cannot add K(a, t)" in server.output()
    assert declared(tmp_path) == []


def test_the_log_holds_no_data(tmp_path, server):
    inner = {"entityValue": {"properties": {"secret-name": {"stringValue": "secret-value"}}}}
    put(server, "K", "secret-key", a="secret-value", map=inner)
    query(server, "K", "a=")
    server.stop()
    log = (tmp_path / ".dowser" / "shapes.jsonl").read_text()
    assert "datastore.kind" in log and "secret" not in log


@pytest.mark.skipif(sys.platform != "linux", reason="limits another process")
@pytest.mark.parametrize("asked_again", [True, False])
def test_an_index_that_could_not_be_written_is_added_later(tmp_path, server, asked_again):
    # Files, the server's output among them, may not grow past the size of the index file.
    (tmp_path / "index.yaml").write_text(f"# {'x' * 10_000}\nindexes:\n")
    unlimited = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (10_000, unlimited[1]))
    for _ in range(2):
        assert not refused(query(server, "K", "a= t"))
        time.sleep(0.11)
    assert server.output().count("cannot add K(a, t)") == 1
    assert declared(tmp_path) == []
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, unlimited)
    deadline = time.monotonic() + 30
    while asked_again and "added K(a, t)" not in server.output():
        assert not refused(query(server, "K", "a= t")) and time.monotonic() < deadline
    server.stop()
    assert declared(tmp_path) == [index_of("K", "a t")]
