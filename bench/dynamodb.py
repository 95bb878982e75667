"""DynamoDB, beside dynoxide and dynalite where they are on PATH."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from bench import dynamodb_data as data
from bench.dynamodb_data import COLLECTION, TABLE, Call, item, key, prepare, query, send
from bench.harness import Json, Peer, Running, dowser, scattered, sized, start_ms, started
from bench.peers import dynamodb_emulators
from bench.tables import Figure, Figures, print_columns, print_comparison

ITEMS = sized(100_000)
SCANNED = sized(10_000)


@dataclass(frozen=True)
class Workload:
    label: str
    call: Callable[[int, int], Call]  # For an item's number, and a revision that changes the item.
    check: Callable[[Any, int], bool]  # Of the reply, for that number.


def workloads(count: int) -> list[Workload]:
    table = {"TableName": TABLE}

    def apart(n: int, many: int) -> list[int]:
        """The numbers of that many items, each under another partition key."""
        return [(n + step * 997) % count for step in range(many)]

    def update(n: int, revision: int) -> Call:
        return "UpdateItem", table | {
            "Key": key(n),
            "UpdateExpression": "SET shop = :shop ADD edits :one",
            "ExpressionAttributeValues": {
                ":shop": item(n, count, revision)["shop"],
                ":one": {"N": "1"},
            },
            "ReturnValues": "UPDATED_NEW",
        }

    def transact(n: int, revision: int) -> Call:
        puts = [{"Put": table | {"Item": item(m, count, revision)}} for m in apart(n, 4)]
        return "TransactWriteItems", {"TransactItems": puts}

    def select(n: int, _: int) -> Call:
        statement = f"SELECT * FROM {TABLE} WHERE pk = ? AND sk = ?"
        return "ExecuteStatement", {"Statement": statement, "Parameters": list(key(n).values())}

    def get_batch(n: int, _: int) -> Call:
        return "BatchGetItem", {"RequestItems": {TABLE: {"Keys": list(map(key, apart(n, 25)))}}}

    def is_collection(reply: Any, _: int) -> bool:
        return len(reply["Items"]) == COLLECTION

    # Reads come first, while the index's collections all have the same size.
    return [
        Workload(
            "GetItem",
            lambda n, _: ("GetItem", table | {"Key": key(n)}),
            lambda reply, n: reply["Item"]["price"] == item(n, count)["price"],
        ),
        Workload("Query of 50", lambda n, _: query("pk", key(n)["pk"]), is_collection),
        Workload(
            "Query of 50 on an index",
            lambda n, _: query("shop", item(n, count)["shop"], IndexName="by-shop"),
            is_collection,
        ),
        Workload("BatchGetItem of 25", get_batch, lambda r, _: len(r["Responses"][TABLE]) == 25),
        Workload("PartiQL SELECT of one", select, lambda r, n: r["Items"][0]["sk"] == key(n)["sk"]),
        Workload(
            "PutItem",
            lambda n, revision: ("PutItem", table | {"Item": item(n, count, revision)}),
            lambda reply, _: reply == {},
        ),
        Workload("UpdateItem", update, lambda reply, _: "edits" in reply["Attributes"]),
        Workload(
            "BatchWriteItem of 25",
            lambda n, revision: data.put_batch(
                TABLE, [item(m, count, revision) for m in apart(n, 25)]
            ),
            lambda reply, _: not reply["UnprocessedItems"],
        ),
        Workload("Transaction of 4", transact, lambda reply, _: reply == {}),
    ]


def workload_us(server: Running, workload: Workload, count: int) -> Figure | None:
    """None if the server lacks the operation."""
    numbers = scattered(count, 1999)
    if not data.supports(server.connection, workload.call(numbers[0], 0)):
        return None
    reply = send(server.connection, workload.call(numbers[0], 0))
    assert workload.check(reply, numbers[0]), (workload.label, reply)
    calls = (workload.call(n, revision) for revision in (1, 2) for n in numbers)
    return server.replay_us([prepare(server.connection, call) for call in calls])


def scan_us(server: Running) -> Figure:
    """For all the pages of one scan."""
    data.load(server.connection, SCANNED, "scanned")
    operation, request = data.filtered_scan("scanned", 7)
    pages, found = [], 0
    while True:
        pages.append(prepare(server.connection, (operation, request)))
        reply = send(server.connection, (operation, request))
        found += len(reply["Items"])
        if "LastEvaluatedKey" not in reply:
            break
        request["ExclusiveStartKey"] = reply["LastEvaluatedKey"]
    assert found == SCANNED // 100
    return server.series_us(pages)


def table_life_us(server: Running, must_wait: bool) -> Figure:
    steps = [
        (data.create_table("brief"), "ACTIVE"),
        (("DeleteTable", {"TableName": "brief"}), None),
    ]
    requests = [(prepare(server.connection, call), status) for call, status in steps]

    def create_and_delete(_: int) -> None:
        for request, status in requests:
            server.connection.send(request)
            if must_wait:
                data.await_status(server.connection, "brief", status)

    return server.cpu_us(create_and_delete)


def put_and_delete_us(server: Running, extra: Json) -> Figure:
    """For an item of its own, with `extra` attributes: put, got and deleted."""
    target = {"TableName": TABLE, "Key": key(-1)}
    calls: list[Call] = [
        ("PutItem", {"TableName": TABLE, "Item": key(-1) | extra}),
        ("GetItem", target),
        ("DeleteItem", target),
    ]
    assert [send(server.connection, call) for call in calls][1]["Item"] == key(-1) | extra
    return server.series_us([prepare(server.connection, call) for call in calls])


ODD_ITEMS: dict[str, Json] = {
    "a small item": {},
    "300 KB of text": {"text": {"S": 'Één "zin" per regel.\n' * 13_000}},
    "300 KB of binary": {"blob": {"B": "AAEC" * 100_000}},
    "5,000 numbers": {f"a{n}": {"N": f"{n}.5"} for n in range(5000)},
}


def measure_table(server: Running, count: int) -> Figures:
    data.load(server.connection, count)
    figures = {"Memory loaded, MB": server.memory_mb()}
    for workload in workloads(count):
        if figure := workload_us(server, workload, count):
            figures[f"{workload.label}, CPU µs"] = figure
    return figures


def measure(peer: Peer) -> Figures:
    figures = {"First answer, ms": start_ms(peer, data.first_request)}
    with started(peer, data.first_request) as server:
        figures["Memory idle, MB"] = server.memory_mb()
        figures |= measure_table(server, ITEMS)
        figures[f"Filtered Scan of {SCANNED:,}, CPU µs"] = scan_us(server)
        figures["Create and delete a table, CPU µs"] = table_life_us(
            server, must_wait=peer.name == "dynalite"
        )
        for label, extra in ODD_ITEMS.items():
            figures[f"Put, get and delete {label}, CPU µs"] = put_and_delete_us(server, extra)
    return figures


def measure_at_size(count: int) -> Figures:
    with started(dowser(), data.first_request) as server:
        return measure_table(server, count)


def main() -> None:
    results = {peer.name: measure(peer) for peer in (dowser(), *dynamodb_emulators())}
    print_comparison(f"{ITEMS:,} items, one index", results)
    print_columns("Dowser", {f"{10 * ITEMS:,} items": measure_at_size(10 * ITEMS)})


if __name__ == "__main__":
    main()
