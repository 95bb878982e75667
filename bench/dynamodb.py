"""DynamoDB, beside dynoxide and dynalite where they are on PATH."""

from __future__ import annotations

import json
import shutil
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from bench.harness import (
    Connection,
    Figure,
    Peer,
    Running,
    dowser,
    print_columns,
    print_comparison,
    start_ms,
    started,
)

Json = dict[str, Any]
Call = tuple[str, Json]

ITEMS = 100_000
SCANNED = 10_000
COLLECTION = 50  # Items under each partition key, of the table and of the index.
PEER_OPTIONS = {"dynoxide": [], "dynalite": ["--createTableMs", "0", "--deleteTableMs", "0"]}
SIGNATURE = {
    "Authorization": "AWS4-HMAC-SHA256 Credential=test/20250101/us-east-1/dynamodb/aws4_request, "
    f"SignedHeaders=host;x-amz-date;x-amz-target, Signature={'0' * 64}",
    "X-Amz-Date": "20250101T000000Z",
    "Content-Type": "application/x-amz-json-1.0",
}


def peer_command(program: str, options: list[str], port: int) -> list[str]:
    return [program, "--host", "127.0.0.1", "--port", str(port), *options]


def peers() -> Iterator[Peer]:
    for name, options in PEER_OPTIONS.items():
        if program := shutil.which(name):
            yield Peer(name, partial(peer_command, program, options))
        else:
            print(f"Skipped: {name} is not on PATH.\n")


def prepare(connection: Connection, call: Call) -> bytes:
    target = {"X-Amz-Target": f"DynamoDB_20120810.{call[0]}"}
    return connection.prepare("/", call[1], SIGNATURE | target)


def send(connection: Connection, call: Call) -> Any:
    return json.loads(connection.send(prepare(connection, call)))


def first_request(connection: Connection) -> None:
    send(connection, ("ListTables", {}))


def key(n: int) -> Json:
    return {"pk": {"S": f"customer#{n // COLLECTION}"}, "sk": {"S": f"order#{n:08}"}}


def item(n: int, count: int, revision: int = 0) -> Json:
    """About 280 bytes. Each revision moves it in the index."""
    return key(n) | {
        "shop": {"S": f"shop#{(n + revision) % (count // COLLECTION)}"},
        "bucket_id": {"N": str(n % 100)},
        "price": {"N": f"{n % 997}.25"},
        "paid": {"BOOL": True},
        "labels": {"SS": ["gift", "express"]},
        "address": {"M": {"city": {"S": "Oslo"}, "zip": {"S": "0150"}}},
        "note": {"S": "n" * 160},
    }


def create_table(name: str) -> Call:
    def schema(*names: str) -> list[Json]:
        return [{"AttributeName": n, "KeyType": ("HASH", "RANGE")[i]} for i, n in enumerate(names)]

    index = {"KeySchema": schema("shop", "sk"), "Projection": {"ProjectionType": "ALL"}}
    return "CreateTable", {
        "TableName": name,
        "BillingMode": "PAY_PER_REQUEST",
        "KeySchema": schema("pk", "sk"),
        "AttributeDefinitions": [
            {"AttributeName": attribute, "AttributeType": "S"} for attribute in ("pk", "sk", "shop")
        ],
        "GlobalSecondaryIndexes": [index | {"IndexName": "by-shop"}],
    }


def await_status(connection: Connection, name: str, wanted: str | None) -> None:
    """dynalite changes a table's status only after it has answered. None is for no table."""
    for attempt in range(14):
        try:
            status = send(connection, ("DescribeTable", {"TableName": name}))["Table"][
                "TableStatus"
            ]
        except RuntimeError:
            status = None
        if status == wanted:
            return
        time.sleep(0.001 * 2**attempt)
    raise RuntimeError(f"table {name} did not become {wanted}")


def put_batch(name: str, items: Sequence[Json]) -> Call:
    return "BatchWriteItem", {"RequestItems": {name: [{"PutRequest": {"Item": i}} for i in items]}}


def load(connection: Connection, name: str, count: int) -> None:
    send(connection, create_table(name))
    await_status(connection, name, "ACTIVE")
    for first in range(0, count, 25):
        send(connection, put_batch(name, [item(n, count) for n in range(first, first + 25)]))
    # Dowser builds an index when it is first read; from then on writes must maintain it.
    send(connection, ("Scan", {"TableName": name, "IndexName": "by-shop", "Limit": 1}))


@dataclass(frozen=True)
class Workload:
    label: str
    call: Callable[[int, int], Call]  # For an item's number, and a revision that changes the item.
    check: Callable[[Any, int], bool]  # Of the reply, for that number.


def workloads(count: int) -> list[Workload]:
    table = {"TableName": "orders"}

    def near(n: int, many: int) -> list[int]:
        return [(n + step * 997) % count for step in range(many)]

    def query(name: str, value: Json, **more: str) -> Call:
        values = {"ExpressionAttributeValues": {":v": value}}
        return "Query", table | more | values | {"KeyConditionExpression": f"{name} = :v"}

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
        puts = [{"Put": table | {"Item": item(m, count, revision)}} for m in near(n, 4)]
        return "TransactWriteItems", {"TransactItems": puts}

    def select(n: int, _: int) -> Call:
        statement = "SELECT * FROM orders WHERE pk = ? AND sk = ?"
        return "ExecuteStatement", {"Statement": statement, "Parameters": list(key(n).values())}

    def get_batch(n: int, _: int) -> Call:
        return "BatchGetItem", {"RequestItems": {"orders": {"Keys": list(map(key, near(n, 25)))}}}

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
        Workload("BatchGetItem of 25", get_batch, lambda r, _: len(r["Responses"]["orders"]) == 25),
        Workload("PartiQL SELECT of one", select, lambda r, n: r["Items"][0]["sk"] == key(n)["sk"]),
        Workload(
            "PutItem",
            lambda n, revision: ("PutItem", table | {"Item": item(n, count, revision)}),
            lambda reply, _: reply == {},
        ),
        Workload("UpdateItem", update, lambda reply, _: "edits" in reply["Attributes"]),
        Workload(
            "BatchWriteItem of 25",
            lambda n, revision: put_batch(
                "orders", [item(m, count, revision) for m in near(n, 25)]
            ),
            lambda reply, _: not reply["UnprocessedItems"],
        ),
        Workload("Transaction of 4", transact, lambda reply, _: reply == {}),
    ]


def workload_us(server: Running, workload: Workload, count: int) -> Figure | None:
    """None if the server lacks the operation."""
    numbers = [step * 7919 % count for step in range(1, 2000)]
    try:
        reply = send(server.connection, workload.call(numbers[0], 0))
    except RuntimeError as error:
        if "UnknownOperationException" in str(error):
            return None
        raise
    assert workload.check(reply, numbers[0]), (workload.label, reply)
    calls = (workload.call(n, revision) for revision in (1, 2) for n in numbers)
    return server.replay_us([prepare(server.connection, call) for call in calls])


def scan_us(server: Running) -> Figure:
    """For all the pages of one scan, whose filter keeps one item in a hundred."""
    load(server.connection, "scanned", SCANNED)
    scan: Json = {
        "TableName": "scanned",
        "FilterExpression": "bucket_id = :v",
        "ExpressionAttributeValues": {":v": {"N": "7"}},
    }
    pages, found = [], 0
    while True:
        pages.append(prepare(server.connection, ("Scan", scan)))
        reply = json.loads(server.connection.send(pages[-1]))
        found += len(reply["Items"])
        if "LastEvaluatedKey" not in reply:
            break
        scan["ExclusiveStartKey"] = reply["LastEvaluatedKey"]
    assert found == SCANNED // 100
    return server.cpu_us(lambda _: [server.connection.send(page) for page in pages])


def table_life_us(server: Running, must_wait: bool) -> Figure:
    steps = [(create_table("brief"), "ACTIVE"), (("DeleteTable", {"TableName": "brief"}), None)]
    requests = [(prepare(server.connection, call), status) for call, status in steps]

    def create_and_delete(_: int) -> None:
        for request, status in requests:
            server.connection.send(request)
            if must_wait:
                await_status(server.connection, "brief", status)

    return server.cpu_us(create_and_delete)


def put_and_delete_us(server: Running, extra: Json) -> Figure:
    """For an item of its own, with `extra` attributes: put, got and deleted."""
    target = {"TableName": "orders", "Key": key(-1)}
    calls: list[Call] = [
        ("PutItem", {"TableName": "orders", "Item": key(-1) | extra}),
        ("GetItem", target),
        ("DeleteItem", target),
    ]
    assert [send(server.connection, call) for call in calls][1]["Item"] == key(-1) | extra
    requests = [prepare(server.connection, call) for call in calls]
    return server.cpu_us(lambda _: [server.connection.send(request) for request in requests])


ODD_ITEMS: dict[str, Json] = {
    "a small item": {},
    "300 KB of text": {"text": {"S": 'Één "zin" per regel.\n' * 13_000}},
    "300 KB of binary": {"blob": {"B": "AAEC" * 100_000}},
    "5,000 numbers": {f"a{n}": {"N": f"{n}.5"} for n in range(5000)},
}


def measure_table(server: Running, count: int) -> dict[str, Figure]:
    load(server.connection, "orders", count)
    figures = {"Memory loaded, MB": server.memory_mb()}
    for workload in workloads(count):
        if figure := workload_us(server, workload, count):
            figures[f"{workload.label}, CPU µs"] = figure
    return figures


def measure(peer: Peer) -> dict[str, Figure]:
    figures = {"First answer, ms": start_ms(peer, first_request)}
    with started(peer, first_request) as server:
        figures["Memory idle, MB"] = server.memory_mb()
        figures |= measure_table(server, ITEMS)
        figures[f"Filtered Scan of {SCANNED:,}, CPU µs"] = scan_us(server)
        figures["Create and delete a table, CPU µs"] = table_life_us(
            server, peer.name == "dynalite"
        )
        for label, extra in ODD_ITEMS.items():
            figures[f"Put, get and delete {label}, CPU µs"] = put_and_delete_us(server, extra)
    return figures


def measure_at_size(count: int) -> dict[str, Figure]:
    with started(dowser(), first_request) as server:
        return measure_table(server, count)


def main() -> None:
    results = {peer.name: measure(peer) for peer in (dowser(), *peers())}
    print_comparison(f"{ITEMS:,} items, one index", results)
    print_columns("Dowser", {f"{10 * ITEMS:,} items": measure_at_size(10 * ITEMS)})


if __name__ == "__main__":
    main()
