"""256 paced clients of both APIs for ten minutes: invariants hold, and memory stays level."""

from __future__ import annotations

import asyncio
import json
import os
import random
import sys
import time
from collections import Counter
from collections.abc import Awaitable, Callable
from typing import Any

import grpc

from bench import datastore_data
from bench import dynamodb_data as dynamodb
from bench.datastore_data import PROJECT, commit, gql
from bench.datastore_transports import OWN_CONNECTION, decode, encode, grpc_method
from bench.harness import Json, Running, dowser, peaks_by_fifth, started
from bench.tables import print_table

SECONDS = min(600, int(os.environ.get("SOAK_SECONDS", "600")))
CLIENTS = 256
PAUSE = 1.0  # A client's mean rest between steps, in seconds.
ACCOUNTS = 8  # Few, so that transactions contend.
BALANCE = 1000
ITEMS = 1000
GROUPS = 50
PADDING = "x" * 2000


counts: Counter[str] = Counter()


class Aborted(Exception):
    """A transaction lost to another: the one failure that is expected."""


class Client:
    """One connection, which is dropped now and then. Datastore calls go over gRPC if `channel`."""

    def __init__(self, server: Running, seed: int, channel: grpc.aio.Channel | None) -> None:
        self.random = random.Random(seed)
        self._server = server
        self._channel = channel
        self._streams: tuple[asyncio.StreamReader, asyncio.StreamWriter] | None = None

    def disconnect(self) -> None:
        if self._streams:
            self._streams[1].close()
        self._streams = None

    async def datastore(self, verb: str, body: Json) -> Any:
        if self._channel:
            return await self._grpc(self._channel, verb, body)
        counts["Datastore requests, REST"] += 1
        return await self._http(self._server.connection.prepare(f"{PROJECT}:{verb}", body))

    async def dynamodb(self, operation: str, **body: Any) -> Any:
        counts["DynamoDB requests"] += 1
        return await self._http(dynamodb.prepare(self._server.connection, (operation, body)))

    async def _http(self, request: bytes) -> Any:
        if not self._streams:
            counts["HTTP/1.1 connections"] += 1
            self._streams = await asyncio.open_connection("127.0.0.1", self._server.port)
        reader, writer = self._streams
        writer.write(request)
        head = (await reader.readuntil(b"\r\n\r\n")).lower()
        body = await reader.readexactly(int(head.split(b"content-length:")[1].split()[0]))
        status = int(head.split()[1])
        if status in (400, 409) and (b'"ABORTED"' in body or b"ConditionalCheckFailed" in body):
            raise Aborted
        assert status == 200, (head, body)
        return json.loads(body)

    async def _grpc(self, channel: grpc.aio.Channel, verb: str, body: Json) -> Any:
        counts["Datastore requests, gRPC"] += 1
        try:
            return decode(verb, await channel.unary_unary(grpc_method(verb))(encode(verb, body)))
        except grpc.aio.AioRpcError as error:
            if error.code() == grpc.StatusCode.ABORTED:
                raise Aborted from error
            raise


def key(kind: str, n: int) -> Json:
    return {"path": [{"kind": kind, "id": str(n + 1)}]}


def upsert(kind: str, n: int, **numbers: int) -> Json:
    properties: Json = {name: {"integerValue": str(value)} for name, value in numbers.items()}
    properties["padding"] = {"stringValue": PADDING, "excludeFromIndexes": True}
    return {"upsert": {"key": key(kind, n), "properties": properties}}


def number(result: Json, name: str) -> int:
    return datastore_data.integer(result["entity"], name)


def id_of(result: Json) -> int:
    return int(result["entity"]["key"]["path"][0]["id"]) - 1


def rank_in_group(dice: random.Random) -> dict[str, int]:
    return {"grp": dice.randrange(GROUPS), "rnk": dice.randrange(1 << 60)}


async def datastore_transfer(client: Client) -> None:
    keys = [key("accounts", n) for n in client.random.sample(range(ACCOUNTS), 2)]
    read = await client.datastore("lookup", {"keys": keys, "readOptions": {"newTransaction": {}}})
    await asyncio.sleep(client.random.random() / 50)
    transaction = {"transaction": read["transaction"]}
    if client.random.random() < 0.1:
        await client.datastore("rollback", transaction)
        return
    amount = client.random.randrange(1, 100)
    mutations = [
        upsert("accounts", id_of(found), balance=number(found, "balance") + change)
        for found, change in zip(read["found"], (amount, -amount), strict=True)
    ]
    await client.datastore("commit", transaction | {"mutations": mutations})


async def datastore_write(client: Client) -> None:
    n = client.random.randrange(ITEMS)
    mutation = upsert("items", n, **rank_in_group(client.random))
    if client.random.random() < 0.2:
        mutation = {"delete": key("items", n)}
    await client.datastore("commit", commit(mutation))


async def datastore_query(client: Client, text: str, options: Json) -> list[Json]:
    request = gql(text)
    results, query = [], None
    while True:
        answer = await client.datastore("runQuery", request | {"readOptions": options})
        results += answer["batch"].get("entityResults", [])
        if answer["batch"]["moreResults"] != "NOT_FINISHED":
            return results
        query = query or answer["query"]
        request = {"query": query | {"startCursor": answer["batch"]["endCursor"]}}


async def datastore_sum(client: Client) -> None:
    accounts = await datastore_query(client, "SELECT balance FROM accounts", {})
    assert sum(number(found, "balance") for found in accounts) == ACCOUNTS * BALANCE, accounts


async def datastore_index_check(client: Client) -> None:
    """Index and table are read in one snapshot, while the others go on writing."""
    snapshot = await client.datastore("beginTransaction", {"transactionOptions": {"readOnly": {}}})
    table = await datastore_query(client, "SELECT * FROM items", snapshot)
    group = client.random.randrange(GROUPS)
    text = f"SELECT __key__ FROM items WHERE grp = {group} ORDER BY rnk DESC"
    index = await datastore_query(client, text, snapshot)
    await client.datastore("rollback", snapshot)
    expected = sorted((-number(r, "rnk"), id_of(r)) for r in table if number(r, "grp") == group)
    assert [id_of(found) for found in index] == [n for _, n in expected]


def item(n: int, **numbers: int) -> Json:
    return {name: {"N": str(value)} for name, value in (numbers | {"id": n}).items()}


async def dynamodb_transfer(client: Client) -> None:
    amount = client.random.randrange(1, 100)
    updates = [
        {
            "TableName": "accounts",
            "Key": item(n),
            "UpdateExpression": "ADD balance :change",
            "ConditionExpression": "balance >= :least",
            "ExpressionAttributeValues": {":change": {"N": f"{by}"}, ":least": {"N": f"{-by}"}},
        }
        for n, by in zip(client.random.sample(range(ACCOUNTS), 2), (amount, -amount), strict=True)
    ]
    await client.dynamodb("TransactWriteItems", TransactItems=[{"Update": u} for u in updates])


async def dynamodb_write(client: Client) -> None:
    n = client.random.randrange(ITEMS)
    if client.random.random() < 0.2:
        await client.dynamodb("DeleteItem", TableName="items", Key=item(n))
    else:
        fresh = item(n, **rank_in_group(client.random))
        await client.dynamodb("PutItem", TableName="items", Item=fresh)


async def dynamodb_sum(client: Client) -> None:
    gets = [{"Get": {"TableName": "accounts", "Key": item(n)}} for n in range(ACCOUNTS)]
    found = (await client.dynamodb("TransactGetItems", TransactItems=gets))["Responses"]
    balances = [int(response["Item"]["balance"]["N"]) for response in found]
    assert sum(balances) == ACCOUNTS * BALANCE and min(balances) >= 0, balances


def dynamodb_index_check(server: Running, group: int) -> None:
    """DynamoDB has no snapshots, so this blocks the clients, and allows for writes under way."""
    scan: dynamodb.Call = ("Scan", {"TableName": "items"})
    query = dynamodb.query("grp", {"N": str(group)}, TableName="items", IndexName="by-group")
    calls = (scan, query, scan)
    before, index, after = (dynamodb.send(server.connection, call)["Items"] for call in calls)
    if before == after:
        expected = (found for found in before if found["grp"]["N"] == str(group))
        assert index == sorted(expected, key=lambda found: int(found["rnk"]["N"]))
        counts["dynamodb_index_check"] += 1


def create_table(name: str) -> dynamodb.Call:
    return dynamodb.create_table(
        name,
        GlobalSecondaryIndexes=[dynamodb.index("by-group", "grp", "rnk")],
        **dynamodb.key_schema("id"),
        **dynamodb.definitions(id="N", grp="N", rnk="N"),
    )


def load(server: Running) -> None:
    def write(mutations: list[Json]) -> None:
        server.connection.post(f"{PROJECT}:commit", commit(*mutations))

    def put(table: str, fresh: Json) -> None:
        dynamodb.send(server.connection, ("PutItem", {"TableName": table, "Item": fresh}))

    dice = random.Random(0)
    for name in ("accounts", "items"):
        dynamodb.send(server.connection, create_table(name))
    for n in range(ITEMS):
        put("items", item(n, **rank_in_group(dice)))
    for n in range(ACCOUNTS):
        put("accounts", item(n, balance=BALANCE))
        write([upsert("accounts", n, balance=BALANCE)])
    # The history behind read_time grows to 64 MiB by design, so fill it before memory is watched.
    for _ in range((80 << 20) // (ITEMS * len(PADDING))):
        write([upsert("items", n, **rank_in_group(dice)) for n in range(ITEMS)])


# Each with its weight in a client's choice.
STEPS: dict[Callable[[Client], Awaitable[None]], float] = {
    datastore_transfer: 20,
    datastore_write: 20,
    datastore_sum: 10,
    datastore_index_check: 0.2,
    dynamodb_transfer: 20,
    dynamodb_write: 20,
    dynamodb_sum: 10,
}


async def work(server: Running, seed: int, end: float) -> None:
    async with grpc.aio.insecure_channel(f"127.0.0.1:{server.port}", OWN_CONNECTION) as channel:
        client = Client(server, seed, channel if seed % 4 == 0 else None)
        while time.monotonic() < end:
            await asyncio.sleep(client.random.uniform(0, 2 * PAUSE))
            [step] = client.random.choices(list(STEPS), list(STEPS.values()))
            try:
                await asyncio.wait_for(step(client), timeout=60)
                counts[step.__name__] += 1
            except Aborted:
                counts[f"{step.__name__}, refused"] += 1
            if client.random.random() < 0.05:
                client.disconnect()
        client.disconnect()


async def soak(server: Running) -> list[float]:
    """The server's memory in MB, second by second."""
    end = time.monotonic() + SECONDS
    memory: list[float] = []
    async with asyncio.TaskGroup() as clients:
        for seed in range(CLIENTS):
            clients.create_task(work(server, seed, end))
        while time.monotonic() < end:
            await asyncio.sleep(1)
            dynamodb_index_check(server, len(memory) % GROUPS)
            memory.append(server.memory_mb().median)
    return memory


def main() -> None:
    with started(dowser(), dynamodb.first_request) as server:
        load(server)
        memory = asyncio.run(soak(server))
    print_table([f"In {SECONDS} seconds", "Count"], sorted(counts.items()))
    fifths = peaks_by_fifth(memory)
    print_table(["Fifth of the run", *"12345"], [["Peak MB", *(f"{mb:.1f}" for mb in fifths)]])
    if fifths[4] > fifths[1] * 1.05:
        sys.exit("Memory grew by more than 5% after the second fifth.")
    assert counts["datastore_index_check"] and counts["dynamodb_index_check"]


if __name__ == "__main__":
    main()
