"""Streams, PartiQL, hundreds of tables, and wide and nested items, beside the peers."""

from __future__ import annotations

from bench import dynamodb_data as data
from bench.dynamodb_data import COLLECTION, TABLE, Call, item, key, prepare, send
from bench.harness import Connection, Json, Peer, Running, dowser, sized, started
from bench.peers import dynamodb_emulators
from bench.tables import Figure, Figures, print_comparison

TABLES = 500
LARGE = sized(100_000)
STREAMED = 1000  # Items, and at first also records.
STREAM = {"StreamEnabled": True, "StreamViewType": "NEW_AND_OLD_IMAGES"}


def calls_us(server: Running, calls: list[Call]) -> Figure:
    return server.replay_us([prepare(server.connection, call) for call in calls], seconds=0.2)


def measure_tables(server: Running) -> Figures:
    connection = server.connection
    names = [f"table-{n:03}" for n in range(TABLES)]
    for name in names:
        data.load(connection, COLLECTION, name)
    listing: Call = ("ListTables", {"ExclusiveStartTableName": names[199]})
    describes: list[Call] = [("DescribeTable", {"TableName": name}) for name in names]
    gets: list[Call] = [("GetItem", {"TableName": name, "Key": key(7)}) for name in names]
    queries = [data.query("pk", key(0)["pk"], TableName=name, Limit=10) for name in names]
    puts: list[Call] = [
        ("PutItem", {"TableName": name, "Item": item(7, 2 * COLLECTION, revision)})
        for revision in (1, 2)
        for name in names
    ]
    assert send(connection, listing)["TableNames"] == names[200:300]
    assert send(connection, describes[-1])["Table"]["TableName"] == names[-1]
    assert send(connection, queries[-1])["Count"] == 10
    send(connection, puts[-1])
    assert send(connection, gets[-1])["Item"]["shop"] == puts[-1][1]["Item"]["shop"]
    return {
        f"ListTables, 100 of {TABLES}": calls_us(server, [listing]),
        f"DescribeTable, across {TABLES} tables": calls_us(server, describes),
        f"GetItem, across {TABLES} tables": calls_us(server, gets),
        f"Query of 10, across {TABLES} tables": calls_us(server, queries),
        f"PutItem, across {TABLES} tables": calls_us(server, puts),
    }


def oldest_records(connection: Connection, stream: Json) -> Call:
    [shard] = send(connection, ("DescribeStream", stream))["StreamDescription"]["Shards"]
    start = stream | {"ShardId": shard["ShardId"], "ShardIteratorType": "TRIM_HORIZON"}
    return "GetRecords", send(connection, ("GetShardIterator", start))


def measure_streams(server: Running) -> Figures:
    connection = server.connection
    if not data.supports(connection, ("ListStreams", {})):
        return {}
    data.load(connection, STREAMED, StreamSpecification=STREAM)
    stream = {"StreamArn": data.describe(connection, TABLE)["LatestStreamArn"]}
    operation, request = oldest_records(connection, stream)
    hundred = (operation, request | {"Limit": 100})
    records = [record["dynamodb"] for record in send(connection, hundred)["Records"]]
    assert [record["NewImage"]["sk"] for record in records] == [key(n)["sk"] for n in range(100)]
    end = send(connection, (operation, request))["NextShardIterator"]
    poll = (operation, {"ShardIterator": end})
    assert not send(connection, poll)["Records"]
    figures = {
        "GetRecords of 100": calls_us(server, [hundred]),
        "GetRecords with nothing new": calls_us(server, [poll]),
    }

    puts: list[Call] = [
        ("PutItem", {"TableName": TABLE, "Item": item(n, STREAMED, revision)})
        for revision in (1, 2)
        for n in range(STREAMED)
    ]
    send(connection, puts[-1])
    assert [record["eventName"] for record in send(connection, poll)["Records"]] == ["MODIFY"]
    return figures | {"PutItem with a stream": calls_us(server, puts)}


def scalar(n: int) -> Json:
    return {"S": f"value {n}"} if n % 2 else {"N": str(n)}


def nested(levels: int) -> Json:
    """The attributes of a map that has ten scalars, and the next level, at each level."""
    inner = {"below": {"M": nested(levels - 1)}} if levels > 1 else {}
    return {f"a{n}": scalar(n) for n in range(10)} | inner


# Each with the path of a number in it.
ODD_ITEMS: dict[str, tuple[Json, str]] = {
    "500 attributes": ({f"a{n}": scalar(n) for n in range(500)}, "a250"),
    "30 levels of ten attributes": (nested(30), "below." * 29 + "a0"),
    "a list of 1,000 maps": ({"maps": {"L": [{"M": nested(1)}] * 1000}}, "maps[500].a0"),
}


def measure_items(server: Running) -> Figures:
    connection = server.connection
    data.load(connection, 0)
    target = {"TableName": TABLE, "Key": key(0)}
    get: Call = ("GetItem", target)
    figures = {}
    for label, (attributes, path) in ODD_ITEMS.items():
        items = [key(0) | attributes | {"revision": {"N": revision}} for revision in "12"]
        puts: list[Call] = [("PutItem", {"TableName": TABLE, "Item": one}) for one in items]
        increment = {
            "UpdateExpression": f"SET {path} = {path} + :one",
            "ExpressionAttributeValues": {":one": {"N": "1"}},
        }
        update: Call = ("UpdateItem", target | increment)
        send(connection, puts[1])
        assert send(connection, get)["Item"] == items[1]
        send(connection, update)
        assert send(connection, get)["Item"] != items[1]
        figures[f"Put {label}"] = calls_us(server, puts)
        figures[f"Get {label}"] = calls_us(server, [get])
        figures[f"Update one number in {label}"] = calls_us(server, [update])
    return figures


def measure_statements(server: Running) -> Figures:
    connection = server.connection
    data.load(connection, STREAMED)
    where = f'FROM "{TABLE}" WHERE pk = ?'
    update = f'UPDATE "{TABLE}" SET bucket_id = bucket_id + 1 WHERE pk = ? AND sk = ?'

    def of_items(text: str, count: int) -> list[Json]:
        return [{"Statement": text, "Parameters": list(key(n).values())} for n in range(count)]

    collection = {"Statement": f"SELECT sk, price {where}", "Parameters": [key(0)["pk"]]}
    if not data.supports(connection, ("ExecuteStatement", collection)):
        return {}
    batch = {"Statements": of_items(f"SELECT * {where} AND sk = ?", 25)}
    calls: dict[str, Call] = {
        "SELECT of two attributes of 50": ("ExecuteStatement", collection),
        "batch of 25 SELECTs": ("BatchExecuteStatement", batch),
        "UPDATE": ("ExecuteStatement", of_items(update, 1)[0]),
        "transaction of 4": ("ExecuteTransaction", {"TransactStatements": of_items(update, 4)}),
    }
    selected, batched, _, _ = (send(connection, call) for call in calls.values())
    assert len(selected["Items"]) == COLLECTION
    assert [one["Item"]["sk"] for one in batched["Responses"]] == [key(n)["sk"] for n in range(25)]
    updated = send(connection, ("GetItem", {"TableName": TABLE, "Key": key(0)}))["Item"]
    assert updated["bucket_id"] == {"N": "2"}
    return {f"PartiQL {label}": calls_us(server, [call]) for label, call in calls.items()}


def measure_large_table(server: Running) -> Figures:
    """A write comes before each DescribeTable, so that no server can repeat its last answer."""
    connection = server.connection
    data.load(connection, LARGE)
    # dynalite always says 0.
    assert data.describe(connection, TABLE)["ItemCount"] in (LARGE, 0)
    calls: list[Call] = [
        ("PutItem", {"TableName": TABLE, "Item": item(0, LARGE)}),
        ("DescribeTable", {"TableName": TABLE}),
    ]
    requests = [prepare(connection, call) for call in calls]
    return {f"PutItem and DescribeTable, {LARGE:,} items": server.series_us(requests)}


def measure(peer: Peer) -> Figures:
    figures: Figures = {}
    for part in (
        measure_streams,
        measure_tables,
        measure_items,
        measure_statements,
        measure_large_table,
    ):
        with started(peer, data.first_request) as server:
            figures |= part(server)
    return figures


if __name__ == "__main__":
    print_comparison("CPU µs", {p.name: measure(p) for p in (dowser(), *dynamodb_emulators())})
