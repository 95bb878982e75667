"""Small requests whose cost must not grow with what else the server holds."""

from __future__ import annotations

import json
from collections.abc import Callable

from bench import datastore_data as data
from bench import dynamodb_data
from bench.datastore_data import PROJECT
from bench.harness import CONTROL_API, Connection, dowser, sized, started
from bench.tables import Figure, print_columns

# Fills a server with so many things, and returns the requests to send in turn.
Case = Callable[[Connection, int], list[bytes]]


def two_arrays(text: str) -> Case:
    def entity(n: int) -> dict[str, object]:
        arrays = {
            name: data.array([{"integerValue": str((n * step + i) % 100)} for i in range(17)])
            for name, step in (("a", 1), ("b", 7))
        }
        return {"key": data.key(n), "properties": arrays}

    def case(connection: Connection, count: int) -> list[bytes]:
        for first in range(0, count, 250):
            connection.post(
                f"{PROJECT}:commit", data.upsert(*map(entity, range(first, first + 250)))
            )
        request = connection.prepare(f"{PROJECT}:runQuery", data.gql(text))
        assert len(data.entities(json.loads(connection.send(request)))) == 5
        return [request]

    return case


def two_read_times(connection: Connection, count: int) -> list[bytes]:
    requests = []
    for _ in range(2):
        lookup = {"keys": [data.key(0)]}
        read_time = connection.post(f"{PROJECT}:lookup", lookup)["readTime"]
        options = {"readOptions": {"readTime": read_time}}
        requests.append(connection.prepare(f"{PROJECT}:lookup", lookup | options))
        data.load(connection, count + len(requests))
    return requests


def beside_transactions(connection: Connection, count: int) -> list[bytes]:
    for n in range(count):
        lookup = {"keys": [data.key(n, "Held")], "readOptions": {"newTransaction": {}}}
        connection.post(f"{PROJECT}:lookup", lookup)
    writes = (data.upsert(data.task(0, 100, revision)) for revision in (1, 2))
    return [connection.prepare(f"{PROJECT}:commit", write) for write in writes]


def collection_metrics(connection: Connection, count: int) -> list[bytes]:
    local = {"LocalSecondaryIndexes": [dynamodb_data.index("by-price", "pk", "shop")]}
    dynamodb_data.send(connection, dynamodb_data.create_table("one", **local))
    items = [dynamodb_data.item(n, count) | {"pk": {"S": "all"}} for n in range(count)]
    for first in range(0, count, 25):
        dynamodb_data.send(connection, dynamodb_data.put_batch("one", items[first : first + 25]))
    put = {"TableName": "one", "Item": items[0], "ReturnItemCollectionMetrics": "SIZE"}
    assert "ItemCollectionMetrics" in dynamodb_data.send(connection, ("PutItem", put))
    return [dynamodb_data.prepare(connection, ("PutItem", put))]


def lagging_reads(connection: Connection, count: int) -> list[bytes]:
    connection.post(f"{CONTROL_API}/faults", {"fault": "lag", "milliseconds": 600_000})
    dynamodb_data.load(connection, count)
    get = {"TableName": dynamodb_data.TABLE, "Key": dynamodb_data.key(0)}
    assert "Item" not in dynamodb_data.send(connection, ("GetItem", get))
    return [dynamodb_data.prepare(connection, ("GetItem", get))]


CASES: dict[str, Case] = {
    "`LIMIT 5` with a filter and a sort on arrays of 17": two_arrays(
        "SELECT * FROM Task WHERE a = 20 ORDER BY b LIMIT 5"
    ),
    "`LIMIT 5` with two sorts on arrays of 17": two_arrays(
        "SELECT * FROM Task ORDER BY a, b DESC LIMIT 5"
    ),
    "Lookups at two read times in turn": two_read_times,
    "A commit beside open transactions": beside_transactions,
    "PutItem with item collection metrics": collection_metrics,
    "GetItem behind writes that lag": lagging_reads,
}


def cpu_us(case: Case, count: int) -> Figure:
    with started(dowser(), data.first_lookup) as server:
        return server.replay_us(case(server.connection, count), seconds=0.2)


def main() -> None:
    columns = {
        f"Among {count:,}": {name: cpu_us(case, count) for name, case in CASES.items()}
        for count in (max(sized(500), 250), max(sized(5000), 250))
    }
    print_columns("Small requests, CPU µs", columns)


if __name__ == "__main__":
    main()
