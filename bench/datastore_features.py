"""The server's CPU time for each Datastore feature, over gRPC and REST, at two sizes of kind."""

from __future__ import annotations

import json
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import grpc
from google.cloud.datastore_v1 import types

from bench import datastore_data as data
from bench.datastore_data import Json, where
from bench.harness import Figure, Running, dowser, print_columns, started

TASKS = {"kind": [{"name": "Task"}]}


@dataclass(frozen=True)
class Feature:
    verb: str
    request: Callable[[int, int], Json]  # For a number, and the number of entities.
    check: Callable[[Json, int], object]  # Whether an answer is right for that many entities.


def returns(results: int) -> Callable[[Json, int], bool]:
    return lambda answer, _: len(answer["batch"]["entityResults"]) == results


def totals(expected: Callable[[int], int]) -> Callable[[Json, int], bool]:
    def check(answer: Json, count: int) -> bool:
        total = answer["batch"]["aggregationResults"][0]["aggregateProperties"]["property_1"]
        return int(total["integerValue"]) == expected(count)

    return check


def gql(text: str) -> Json:
    return {"gqlQuery": {"queryString": text, "allowLiterals": True}}


def first_20(condition: Json) -> Json:
    return {"query": TASKS | {"filter": condition, "limit": 20}}


def either(op: str, *conditions: Json) -> Json:
    return {"compositeFilter": {"op": op, "filters": conditions}}


def rank(op: str, value: int) -> Json:
    return where("rank", op, {"integerValue": value})


def owners(n: int, count: int) -> list[Json]:
    return [data.owner(n + offset, count) for offset in range(3)]


def top_20(n: int, count: int) -> Json:
    return {"query": data.owners_top_20(n, count)}


def patch(n: int, _: int) -> Json:
    increment = {"property": "revision", "increment": {"integerValue": 1}}
    mutation = {
        "update": {"key": data.key(n)},
        "propertyMask": {},
        "propertyTransforms": [increment],
    }
    return {"singleUseTransaction": {}, "mutations": [mutation]}


def nearest(n: int, count: int) -> Json:
    search = {
        "vectorProperty": {"name": "embedding"},
        "queryVector": vector(n),
        "distanceMeasure": "EUCLIDEAN",
        "limit": 10,
    }
    return {"query": {"kind": [{"name": "Document"}], "findNearest": search}}


def vector(n: int) -> Json:
    values = [{"doubleValue": (n * 31 + i * 17) % 101} for i in range(64)]
    return {"arrayValue": {"values": values}, "meaning": 31, "excludeFromIndexes": True}


def query(request: Callable[[int, int], Json], results: int = 20) -> Feature:
    return Feature("runQuery", request, returns(results))


FEATURES = {
    "Lookup": Feature("lookup", lambda n, _: {"keys": [data.key(n)]}, lambda got, _: got["found"]),
    "Equality and sort": query(top_20),
    "The same in GQL": query(
        lambda n, count: gql(
            f"SELECT * FROM Task WHERE owner = '{data.owner(n, count)['stringValue']}'"
            " ORDER BY rank DESC LIMIT 20"
        )
    ),
    "The same, explained": query(
        lambda n, count: top_20(n, count) | {"explainOptions": {"analyze": True}}
    ),
    "The same, masked": query(
        lambda n, count: top_20(n, count) | {"propertyMask": {"paths": ["title"]}}
    ),
    "The same at a read time": query(
        lambda n, count: top_20(n, count) | {"readOptions": {"readTime": past()}}
    ),
    "IN": query(
        lambda n, count: first_20(
            where("owner", "IN", {"arrayValue": {"values": owners(n, count)}})
        )
    ),
    "OR": query(
        lambda n, count: first_20(
            either("OR", where("owner", "EQUAL", data.owner(n, count)), rank("EQUAL", n))
        )
    ),
    "NOT_IN": query(
        lambda n, _: first_20(
            where(
                "priority",
                "NOT_IN",
                {"arrayValue": {"values": [{"integerValue": 0}, {"integerValue": n}]}},
            )
        )
    ),
    "Two ranges": query(
        lambda n, _: first_20(
            either(
                "AND",
                rank("GREATER_THAN", n // 2),
                where("priority", "GREATER_THAN", {"integerValue": 2}),
            )
        )
    ),
    "Range on an array": query(
        lambda n, _: first_20(where("tags", "GREATER_THAN", {"stringValue": f"tag-{n % 5}"}))
    ),
    "Distinct": query(lambda *_: gql("SELECT DISTINCT priority FROM Task"), 5),
    "Count of a range": Feature(
        "runAggregationQuery",
        lambda *_: gql("SELECT COUNT(*) FROM Task WHERE rank >= 10"),
        totals(lambda count: count - 10),
    ),
    "Sum of 50": Feature(
        "runAggregationQuery",
        lambda n, count: gql(
            f"SELECT SUM(priority) FROM Task WHERE owner = 'user-{n % 4 * 5 + 1}'"
        ),
        totals(lambda _: data.PER_OWNER),
    ),
    "Nearest 10 of 1,000 vectors": query(nearest, 10),
    "List of kinds": query(lambda *_: gql("SELECT * FROM __kind__"), 2),
    "Sum of all": Feature(
        "runAggregationQuery",
        lambda *_: gql("SELECT SUM(priority) FROM Task"),
        totals(lambda count: 2 * count),
    ),
    "List of properties": query(lambda *_: gql("SELECT * FROM __property__"), 9),
    "Mask and transform in a transaction": Feature(
        "commit", patch, lambda got, _: got["commitTime"]
    ),
}


def past() -> str:
    """The latest whole second, which is after the data were loaded."""
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())


def grpc_us(server: Running, verb: str, requests: list[Json]) -> Figure:
    name = verb[0].upper() + verb[1:]
    message: Any = getattr(types, f"{name}Request")
    encoded = [
        message.serialize(message.from_json(json.dumps(r | {"projectId": "bench"})))
        for r in requests
    ]
    with grpc.insecure_channel(f"127.0.0.1:{server.port}") as channel:
        call = channel.unary_unary(f"/google.datastore.v1.Datastore/{name}")
        return server.cpu_us(lambda n: call(encoded[n % len(encoded)]), seconds=0.1)


def measure(count: int) -> dict[str, dict[str, Figure]]:
    over_rest, over_grpc = {}, {}
    with started(dowser(), data.first_lookup) as server:
        connection = server.connection
        data.load(connection, count)
        documents = (
            {
                "key": {"path": [{"kind": "Document", "id": n + 1}]},
                "properties": {"embedding": vector(n)},
            }
            for n in range(1000)
        )
        connection.post(f"{data.PROJECT}:commit", data.upsert(*documents))
        time.sleep(1)
        for name, feature in FEATURES.items():
            path = f"{data.PROJECT}:{feature.verb}"
            requests = [feature.request(n, count) for n in data.spread(count, 1000)]
            assert feature.check(connection.post(path, requests[1]), count), name
            over_rest[name] = server.replay_us([connection.prepare(path, r) for r in requests], 0.1)
            over_grpc[name] = grpc_us(server, feature.verb, requests)
    return {f"REST, {count:,}": over_rest, f"gRPC, {count:,}": over_grpc}


if __name__ == "__main__":
    print_columns("CPU µs by entities stored", measure(1000) | measure(1_000_000))
