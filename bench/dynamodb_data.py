"""The tables and items that the DynamoDB benchmarks use, and how calls are sent."""

from __future__ import annotations

import json
import time
from collections.abc import Iterable
from typing import Any

from bench.harness import Connection, Json, Refused

Call = tuple[str, Json]  # An operation's name, and its request.

TABLE = "orders"
COLLECTION = 50  # Items under each partition key, of the table and of the index.
STREAM_OPERATIONS = {"ListStreams", "DescribeStream", "GetShardIterator", "GetRecords"}
SIGNATURE = {
    "Authorization": "AWS4-HMAC-SHA256 Credential=test/20250101/us-east-1/dynamodb/aws4_request, "
    f"SignedHeaders=host;x-amz-date;x-amz-target, Signature={'0' * 64}",
    "X-Amz-Date": "20250101T000000Z",
    "Content-Type": "application/x-amz-json-1.0",
}


def prepare(connection: Connection, call: Call, headers: dict[str, str] | None = None) -> bytes:
    operation, request = call
    service = "DynamoDBStreams" if operation in STREAM_OPERATIONS else "DynamoDB"
    target = {"X-Amz-Target": f"{service}_20120810.{operation}"}
    return connection.prepare("/", request, SIGNATURE | target | (headers or {}))


def send(connection: Connection, call: Call) -> Any:
    return json.loads(connection.send(prepare(connection, call)))


def supports(connection: Connection, call: Call) -> bool:
    return b"UnknownOperationException" not in connection.exchange(prepare(connection, call))[1]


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


def key_schema(*names: str) -> Json:
    """The partition key's name comes first."""
    roles = zip(names, ("HASH", "RANGE"), strict=False)
    return {"KeySchema": [{"AttributeName": name, "KeyType": role} for name, role in roles]}


def definitions(**types: str) -> Json:
    defined = [{"AttributeName": name, "AttributeType": kind} for name, kind in types.items()]
    return {"AttributeDefinitions": defined}


def index(name: str, *keys: str) -> Json:
    return key_schema(*keys) | {"IndexName": name, "Projection": {"ProjectionType": "ALL"}}


def create_table(name: str, **fields: object) -> Call:
    """A table for `item`, with one index, unless `fields` say otherwise."""
    table = {
        "TableName": name,
        "BillingMode": "PAY_PER_REQUEST",
        "GlobalSecondaryIndexes": [index("by-shop", "shop", "sk")],
    }
    return "CreateTable", table | key_schema("pk", "sk") | definitions(
        pk="S", sk="S", shop="S"
    ) | fields


def describe(connection: Connection, name: str) -> Any:
    return send(connection, ("DescribeTable", {"TableName": name}))["Table"]


def await_status(connection: Connection, name: str, wanted: str | None) -> None:
    """dynalite changes a table's status only after it has answered. None is for no table."""
    for attempt in range(14):
        try:
            status = describe(connection, name)["TableStatus"]
        except Refused:
            status = None
        if status == wanted:
            return
        time.sleep(0.001 * 2**attempt)
    raise RuntimeError(f"table {name} did not become {wanted}")


def put_batch(name: str, items: Iterable[Json]) -> Call:
    return "BatchWriteItem", {"RequestItems": {name: [{"PutRequest": {"Item": i}} for i in items]}}


def query(name: str, value: Json, **fields: object) -> Call:
    """For the items whose partition key `name` has that value."""
    condition = {
        "KeyConditionExpression": f"{name} = :v",
        "ExpressionAttributeValues": {":v": value},
    }
    return "Query", {"TableName": TABLE} | condition | fields


def filtered_scan(name: str, bucket: int) -> Call:
    """Keeps one item in a hundred."""
    return "Scan", {
        "TableName": name,
        "FilterExpression": "bucket_id = :v",
        "ExpressionAttributeValues": {":v": {"N": str(bucket)}},
    }


def load(connection: Connection, count: int, name: str = TABLE, **fields: object) -> None:
    """Creates a table, with `fields` in its definition, and fills it."""
    send(connection, create_table(name, **fields))
    await_status(connection, name, "ACTIVE")
    for first in range(0, count, 25):
        send(connection, put_batch(name, (item(n, count) for n in range(first, first + 25))))
    # Dowser builds an index when it is first read; from then on writes must maintain it.
    send(connection, ("Scan", {"TableName": name, "IndexName": "by-shop", "Limit": 1}))
