"""The server's CPU time for each Datastore feature, over each transport, at two sizes of kind."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import dataclass

from bench import datastore_data as data
from bench.datastore_data import array, gql, joined, where
from bench.datastore_transports import transports
from bench.harness import Json, dowser, in_turn, scattered, sized, started
from bench.tables import Figures, print_columns

TASKS = {"kind": [{"name": "Task"}]}
VECTOR_MEANING = 31


@dataclass(frozen=True)
class Feature:
    verb: str
    request: Callable[[int, int], Json]  # For a number, and the number of entities.
    check: Callable[[Json, int], object]  # Whether an answer is right for that many entities.


def returns(results: int) -> Callable[[Json, int], bool]:
    return lambda answer, _: len(data.entities(answer)) == results


def totals(expected: Callable[[int], int]) -> Callable[[Json, int], bool]:
    def check(answer: Json, count: int) -> bool:
        total = answer["batch"]["aggregationResults"][0]["aggregateProperties"]["property_1"]
        return int(total["integerValue"]) == expected(count)

    return check


def first_20(condition: Json) -> Json:
    return {"query": TASKS | {"filter": condition, "limit": 20}}


def rank(op: str, value: int) -> Json:
    return where("rank", op, {"integerValue": value})


def owners(n: int, count: int) -> list[Json]:
    return [data.owner(n + offset, count) for offset in range(3)]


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
    return array(values) | {"meaning": VECTOR_MEANING, "excludeFromIndexes": True}


def query(request: Callable[[int, int], Json], results: int = 20) -> Feature:
    return Feature("runQuery", request, returns(results))


FEATURES = {
    "Lookup": Feature("lookup", lambda n, _: {"keys": [data.key(n)]}, lambda got, _: got["found"]),
    "Equality and sort": query(data.owners_top_20),
    "The same in GQL": query(
        lambda n, count: gql(
            f"SELECT * FROM Task WHERE owner = '{data.owner(n, count)['stringValue']}'"
            " ORDER BY rank DESC LIMIT 20"
        )
    ),
    "The same, explained": query(
        lambda n, count: data.owners_top_20(n, count) | {"explainOptions": {"analyze": True}}
    ),
    "The same, masked": query(
        lambda n, count: data.owners_top_20(n, count) | {"propertyMask": {"paths": ["title"]}}
    ),
    "The same at a read time": query(
        lambda n, count: data.owners_top_20(n, count) | {"readOptions": {"readTime": past()}}
    ),
    "IN": query(lambda n, count: first_20(where("owner", "IN", array(owners(n, count))))),
    "OR": query(
        lambda n, count: first_20(
            joined("OR", where("owner", "EQUAL", data.owner(n, count)), rank("EQUAL", n))
        )
    ),
    "NOT_IN": query(
        lambda n, _: first_20(
            where("priority", "NOT_IN", array([{"integerValue": 0}, {"integerValue": n}]))
        )
    ),
    "Two ranges": query(
        lambda n, _: first_20(
            joined(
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
    """The latest whole second."""
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())


def document(n: int) -> Json:
    return {"key": data.key(n, "Document"), "properties": {"embedding": vector(n)}}


def measure(count: int) -> dict[str, Figures]:
    """By the name of the transport."""
    columns: dict[str, Figures] = {}
    with started(dowser(), data.first_lookup) as server, transports(server) as available:
        data.load(server.connection, count)
        server.connection.post(f"{data.PROJECT}:commit", data.upsert(*map(document, range(1000))))
        time.sleep(1)  # So that `past` is after the loading.
        for name, feature in FEATURES.items():
            requests = [feature.request(n, count) for n in scattered(count, 1000)]
            for transport in available:
                assert feature.check(transport.ask(feature.verb, requests[1]), count), name
                step = in_turn([transport.prepare(feature.verb, request) for request in requests])
                columns.setdefault(transport.name, {})[name] = server.cpu_us(step, seconds=0.1)
    return columns


def main() -> None:
    for count in (1000, sized(1_000_000)):
        print_columns(f"CPU µs with {count:,} entities", measure(count))


if __name__ == "__main__":
    main()
