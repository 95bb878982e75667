"""Test workers: the server makes, resets and releases them."""

import http.client
import json
from contextlib import closing, contextmanager

import pytest

from tests.support import sample_data as sample
from tests.support.program import wait_until


@contextmanager
def run_of_tests(server):
    with closing(http.client.HTTPConnection(server.host)) as connection:
        connection.request("POST", "/_dowser/api/runs")
        yield json.load(connection.getresponse())["run"]


def start(server, run, number=1):
    return server.control("POST", "workers", run=run, id=number)["worker"]


def workers(server):
    return server.control("GET", "workers")["workers"]


def projects(server):
    return {kind["project"] for kind in server.control("GET", "catalogue")["kinds"]}


@pytest.fixture
def seed(serve):
    source = serve("--allow-files", ".")
    sample.fill(source)
    source.control("POST", "export", path="seed.jsonl")
    return "--seed", "seed.jsonl"


def test_all_of_a_worker_ends_with_its_run(serve, seed):
    server = serve(*seed)
    with run_of_tests(server) as other_run:
        other = start(server, other_run)
        with run_of_tests(server) as run:
            worker = start(server, run)
            assert sample.stored_entities(server, worker) == sample.entities(worker)
            server.control("PUT", "checkpoints/own", worker=worker)
            server.control("PUT", "checkpoints/everything")
            rules = server.control("POST", "faults", fault="throttle", worker=worker)["faults"]
            assert [rule["api"] for rule in rules] == ["datastore", "dynamodb"]
        wait_until(lambda: workers(server) == [other])
        assert server.control("GET", "faults")["faults"] == []
        server.control("POST", "checkpoints/everything/restore")
        assert projects(server) == {"test", other}
        assert "error" in server.control("POST", "checkpoints/own/restore", worker=worker)


def test_starting_a_worker_again_resets_it(serve, seed):
    server = serve(*seed)
    worker = start(server, "a")
    sample.dynamodb(server, "DeleteTable", worker, TableName="things")
    server.control("POST", "faults", fault="unavailable", table="things", worker=worker)
    assert start(server, "a") == worker
    assert sample.stored_items(server, worker) == sample.items()


def test_a_full_reset_releases_only_the_workers_whose_run_is_over(serve, seed):
    server = serve(*seed)
    with run_of_tests(server) as run:
        live, _ = start(server, run), start(server, "forgotten")
        server.control("PUT", "checkpoints/c", worker=live)
        server.request("POST", "/reset")
        assert workers(server) == [live]
        assert server.control("POST", "checkpoints/c/restore", worker=live) == {}
        assert sample.stored_entities(server, live) == sample.entities(live)
        assert server.control("DELETE", f"workers/{live}") == {}
        assert (workers(server), projects(server)) == ([], {"test"})


def test_a_worker_may_be_reset_beside_a_data_directory(serve):
    server = serve("--data-dir", "data")
    sample.fill(server)
    worker = start(server, "a")
    for query, status in [
        (f"worker={worker}", 200),
        (f"project={worker}&access_key={worker}", 200),
        (f"project=test&access_key={worker}", 409),
        ("worker=test", 400),
        ("", 409),
    ]:
        assert server.request("POST", f"/reset?{query}")[0].status == status, query
    assert sample.holds_the_sample(server)


def test_a_viewer_sees_the_tables_of_the_key_that_it_gives(serve):
    server = serve("--isolate-access-keys")
    sample.fill(server)
    headers = {
        "X-Amz-Target": "DynamoDB_20120810.ListTables",
        "X-Dowser-Unobserved": "1",
        "Authorization": "AWS4-HMAC-SHA256 Credential=test/",
    }
    assert json.loads(server.request("POST", "/", b"{}", headers)[1])["TableNames"] == ["things"]
    assert server.control("GET", "catalogue")["access_keys"] == ["test"]
    tables = server.control("GET", "catalogue?access_key=test")["tables"]
    assert tables == [{"table": "things", "count": 2}]
