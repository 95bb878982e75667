"""The entities that the Datastore benchmarks use, and requests for them as REST JSON."""

from __future__ import annotations

from bench.harness import Connection, Json, scattered

PROJECT_ID = "bench"
PROJECT = f"/v1/projects/{PROJECT_ID}"
PER_OWNER = 50


def key(number: int, kind: str = "Task") -> Json:
    return {"path": [{"kind": kind, "name": f"task-{number:07}"}]}


def owner(number: int, count: int) -> Json:
    return {"stringValue": f"user-{number % (count // PER_OWNER)}"}


def rank(number: int, count: int) -> int:
    return number * 7919 % count


def array(values: list[Json]) -> Json:
    return {"arrayValue": {"values": values}}


def task(number: int, count: int, revision: int = 0) -> Json:
    """One of `count` tasks, with ten properties. Each owner has PER_OWNER of them, far apart."""
    properties = {
        "owner": owner(number, count),
        "rank": {"integerValue": str(rank(number, count))},
        "priority": {"integerValue": str(number % 5)},
        "done": {"booleanValue": number % 3 == 0},
        "progress": {"doubleValue": number % 100 / 100},
        "created": {"timestampValue": f"2024-01-01T00:00:{number % 60:02}Z"},
        "title": {"stringValue": f"Task number {number}"},
        "revision": {"integerValue": str(revision)},
        "tags": array([{"stringValue": f"tag-{number % n}"} for n in (7, 11)]),
        "notes": {"stringValue": "n" * 60, "excludeFromIndexes": True},
    }
    return {"key": key(number), "properties": properties}


def commit(*mutations: Json) -> Json:
    return {"mode": "NON_TRANSACTIONAL", "mutations": mutations}


def upsert(*entities: Json) -> Json:
    return commit(*({"upsert": entity} for entity in entities))


def load(connection: Connection, count: int) -> None:
    for first in range(0, count, 500):
        batch = [task(number, count) for number in range(first, min(first + 500, count))]
        connection.send(connection.prepare(f"{PROJECT}:commit", upsert(*batch)))


def first_lookup(connection: Connection) -> None:
    assert connection.post(f"{PROJECT}:lookup", {"keys": [key(0)]})["missing"]


def upserts(connection: Connection, count: int) -> list[bytes]:
    """Two revisions of some tasks in turn, so that every write changes its entity."""
    return [
        connection.prepare(f"{PROJECT}:commit", upsert(task(n, count, revision)))
        for revision in (1, 2)
        for n in scattered(count)
    ]


def where(name: str, op: str, value: Json) -> Json:
    return {"propertyFilter": {"property": {"name": name}, "op": op, "value": value}}


def joined(op: str, *filters: Json) -> Json:
    return {"compositeFilter": {"op": op, "filters": filters}}


def gql(text: str) -> Json:
    return {"gqlQuery": {"queryString": text, "allowLiterals": True}}


def owners_top_20(number: int, count: int, by: str = "rank") -> Json:
    """A runQuery request for the tasks that have the same owner as task `number`."""
    query = {
        "kind": [{"name": "Task"}],
        "filter": where("owner", "EQUAL", owner(number, count)),
        "order": [{"property": {"name": by}, "direction": "DESCENDING"}],
        "limit": 20,
    }
    return {"query": query}


def entities(answer: Json) -> list[Json]:
    """Those that a runQuery answer holds."""
    return [result["entity"] for result in answer["batch"].get("entityResults", [])]


def integer(entity: Json, name: str) -> int:
    return int(entity["properties"][name]["integerValue"])
