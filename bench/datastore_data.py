"""The entities that the Datastore benchmarks use, and requests for them as REST JSON."""

from __future__ import annotations

from typing import Any

from bench.harness import Connection

Json = dict[str, Any]
PROJECT = "/v1/projects/bench"
PER_OWNER = 50


def key(number: int) -> Json:
    return {"path": [{"kind": "Task", "name": f"task-{number:07}"}]}


def task(number: int, count: int, revision: int = 0) -> Json:
    """One of `count` tasks, with ten properties. Each owner has PER_OWNER of them, far apart."""
    properties = {
        "owner": {"stringValue": f"user-{number % (count // PER_OWNER)}"},
        "rank": {"integerValue": str(number * 7919 % count)},
        "priority": {"integerValue": str(number % 5)},
        "done": {"booleanValue": number % 3 == 0},
        "progress": {"doubleValue": number % 100 / 100},
        "created": {"timestampValue": f"2024-01-01T00:00:{number % 60:02}Z"},
        "title": {"stringValue": f"Task number {number}"},
        "revision": {"integerValue": str(revision)},
        "tags": {"arrayValue": {"values": [{"stringValue": f"tag-{number % n}"} for n in (7, 11)]}},
        "notes": {"stringValue": "n" * 60, "excludeFromIndexes": True},
    }
    return {"key": key(number), "properties": properties}


def upsert(*entities: Json) -> Json:
    return {"mode": "NON_TRANSACTIONAL", "mutations": [{"upsert": entity} for entity in entities]}


def load(connection: Connection, count: int) -> None:
    for first in range(0, count, 500):
        batch = [task(number, count) for number in range(first, min(first + 500, count))]
        connection.send(connection.prepare(f"{PROJECT}:commit", upsert(*batch)))


def first_lookup(connection: Connection) -> None:
    assert connection.post(f"{PROJECT}:lookup", {"keys": [key(0)]})["missing"]


def spread(count: int, samples: int = 5000) -> list[int]:
    """Numbers below `count`, in an order that defeats caches."""
    return [n * 104_729 % count for n in range(samples)]


def upserts(connection: Connection, count: int) -> list[bytes]:
    """Two revisions of some tasks in turn, so that every write changes its entity."""
    return [
        connection.prepare(f"{PROJECT}:commit", upsert(task(n, count, revision)))
        for revision in (1, 2)
        for n in spread(count)
    ]


def where(name: str, op: str, value: Json) -> Json:
    return {"propertyFilter": {"property": {"name": name}, "op": op, "value": value}}


def owner(number: int, count: int) -> Json:
    return {"stringValue": f"user-{number % (count // PER_OWNER)}"}


def owners_top_20(number: int, count: int) -> Json:
    return {
        "kind": [{"name": "Task"}],
        "filter": where("owner", "EQUAL", owner(number, count)),
        "order": [{"property": {"name": "rank"}, "direction": "DESCENDING"}],
        "limit": 20,
    }
