"""Google's client meets each fault, and recovers as it would in production."""

import time

import pytest
from google.api_core import exceptions, retry
from google.cloud import datastore

from tests.support import sample_data as sample


@pytest.fixture
def client(server, monkeypatch):
    monkeypatch.setenv("DATASTORE_EMULATOR_HOST", server.host)
    client = datastore.Client(project="test")
    client.put_multi([datastore.Entity(client.key("K", id)) for id in range(1, 6)])
    return client


def fired(server):
    return [rule["fired"] for rule in server.control("GET", "faults")["faults"]]


def test_reads_are_retried_when_unavailable(server, client):
    server.control("POST", "faults", fault="unavailable", kind="K", count=2)
    assert client.get(client.key("Other", 1)) is None
    assert fired(server) == [0]
    assert client.get(client.key("K", 1)) is not None
    assert fired(server) == [2]


@pytest.mark.parametrize(
    ("fault", "error"),
    [("contention", exceptions.Aborted), ("throttle", exceptions.ResourceExhausted)],
)
def test_a_failed_commit_changes_nothing_and_can_be_retried(server, client, fault, error):
    server.control("POST", "faults", fault=fault, operation="commit", count=2)

    @retry.Retry(retry.if_exception_type(error), initial=0.001)
    def increment():
        with client.transaction():
            entity = client.get(client.key("K", 1))
            entity["n"] = entity.get("n", 0) + 1
            client.put(entity)

    increment()
    assert (client.get(client.key("K", 1))["n"], fired(server)) == (1, [2])


def test_deferred_keys_and_short_batches_are_followed(server, client):
    server.control("POST", "faults", fault="deferred", size=2)
    server.control("POST", "faults", fault="short-batch", kind="K", size=2)
    assert len(client.get_multi([client.key("K", id) for id in range(1, 7)])) == 5
    assert [entity.id for entity in client.query(kind="K").fetch(limit=4, offset=1)] == [2, 3, 4, 5]
    assert fired(server) == [3, 2]


def test_latency_delays_only_the_answer_it_is_for(server, client):
    server.control(
        "POST", "faults", fault="latency", operation="Commit", milliseconds=3_600_000, count=1
    )
    with pytest.raises(exceptions.DeadlineExceeded):
        client.put(datastore.Entity(client.key("Late", 1)), timeout=0.3)
    assert client.get(client.key("Late", 1)) is not None

    server.control("POST", "faults", fault="latency", milliseconds=50)
    start = time.monotonic()
    assert server.datastore("lookup", {"keys": []})["readTime"]
    assert time.monotonic() - start >= 0.05


def test_a_seed_gives_the_same_failures_again(server):
    def failures(seed):
        server.control("DELETE", "faults")
        server.control("POST", "faults", fault="unavailable", probability=0.5, seed=seed)
        return ["error" in server.datastore("lookup", {}) for _ in range(40)]

    assert failures(1) == failures(1) != failures(2)
    assert 5 < sum(failures(1)) < 35


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        ({"fault": "meteor"}, "must be one of"),
        ({"fault": "latency"}, "milliseconds"),
        ({"fault": "throttle", "operation": "Comit"}, "Neither API"),
        ({"fault": "throttle", "kind": "K", "table": "t"}, "mixes"),
        ({"fault": "deferred", "operation": "Commit"}, "occurs only in"),
        ({"fault": "throttle", "probability": 2}, "from 0 to 1"),
        ({"fault": "throttle", "probability": 0}, "above 0"),
        ({"fault": "throttle", "table": "orders "}, "end with a space"),
    ],
)
def test_a_rule_that_could_never_fire_is_refused(server, rule, cause):
    assert cause in server.control("POST", "faults", **rule)["error"]["message"]
    assert fired(server) == []


def test_one_rule_is_removed_by_its_id(server):
    server.control("POST", "faults", fault="throttle")
    first, second = server.control("POST", "faults", fault="unavailable")["faults"]
    assert server.control("DELETE", f"faults/{first['id']}")["faults"] == [second]
    assert "no such" in server.control("DELETE", f"faults/{first['id']}")["error"]["message"]


def test_with_low_consistency_only_strong_reads_see_a_write(serve):
    server = serve("--consistency", "0")
    parent, child = sample.entities()
    sample.upsert(server, parent)
    assert sample.stored_entities(server) == []
    sample.upsert(server, child)
    assert sample.stored_entities(server) == [parent]
    assert server.datastore("lookup", {"keys": [parent["key"]]})["found"]
    assert sample.stored_entities(server) == [parent, child]
