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
from contextlib import suppress
from typing import Any

import grpc
from google.cloud.datastore_v1 import types
from google.protobuf import json_format

from bench import dynamodb
from bench.harness import Running, dowser, print_table, started

Json = dict[str, Any]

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
            return await self._grpc(self._channel, verb[0].upper() + verb[1:], body)
        counts["Datastore requests, REST"] += 1
        return await self._http(self._server.connection.prepare(f"/v1/projects/p:{verb}", body))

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

    async def _grpc(self, channel: grpc.aio.Channel, method: str, body: Json) -> Any:
        counts["Datastore requests, gRPC"] += 1
        request = json_format.ParseDict(body, getattr(types, f"{method}Request").pb()())
        request.project_id = "p"
        call = channel.unary_unary(f"/google.datastore.v1.Datastore/{method}")
        try:
            answer = await call(request.SerializeToString())
        except grpc.aio.AioRpcError as error:
            if error.code() == grpc.StatusCode.ABORTED:
                raise Aborted from error
            raise
        response = getattr(types, f"{method}Response").pb().FromString(answer)
        return json_format.MessageToDict(response)


def key(kind: str, n: int) -> Json:
    return {"path": [{"kind": kind, "id": str(n + 1)}]}


def upsert(kind: str, n: int, **numbers: int) -> Json:
    properties: Json = {name: {"integerValue": str(value)} for name, value in numbers.items()}
    properties["padding"] = {"stringValue": PADDING, "excludeFromIndexes": True}
    return {"upsert": {"key": key(kind, n), "properties": properties}}


def number(result: Json, name: str) -> int:
    return int(result["entity"]["properties"][name]["integerValue"])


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
    await client.datastore("commit", {"mode": "NON_TRANSACTIONAL", "mutations": [mutation]})


async def datastore_query(client: Client, gql: str, options: Json) -> list[Json]:
    request: Json = {"gqlQuery": {"queryString": gql, "allowLiterals": True}}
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
    gql = f"SELECT __key__ FROM items WHERE grp = {group} ORDER BY rnk DESC"
    index = await datastore_query(client, gql, snapshot)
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
    query = {
        "TableName": "items",
        "IndexName": "by-group",
        "KeyConditionExpression": "grp = :g",
        "ExpressionAttributeValues": {":g": {"N": str(group)}},
    }
    calls = (scan, ("Query", query), scan)
    before, index, after = (dynamodb.send(server.connection, call)["Items"] for call in calls)
    if before == after:
        expected = (found for found in before if found["grp"]["N"] == str(group))
        assert index == sorted(expected, key=lambda found: int(found["rnk"]["N"]))
        counts["dynamodb_index_check"] += 1


def create_table(name: str) -> dynamodb.Call:
    schema = [{"AttributeName": n, "KeyType": t} for n, t in (("grp", "HASH"), ("rnk", "RANGE"))]
    index = {"IndexName": "by-group", "KeySchema": schema, "Projection": {"ProjectionType": "ALL"}}
    return "CreateTable", {
        "TableName": name,
        "BillingMode": "PAY_PER_REQUEST",
        "KeySchema": [{"AttributeName": "id", "KeyType": "HASH"}],
        "AttributeDefinitions": [
            {"AttributeName": n, "AttributeType": "N"} for n in ("id", "grp", "rnk")
        ],
        "GlobalSecondaryIndexes": [index],
    }


def load(server: Running) -> None:
    def commit(mutations: list[Json]) -> None:
        body = {"mode": "NON_TRANSACTIONAL", "mutations": mutations}
        server.connection.post("/v1/projects/p:commit", body)

    def put(table: str, fresh: Json) -> None:
        dynamodb.send(server.connection, ("PutItem", {"TableName": table, "Item": fresh}))

    dice = random.Random(0)
    for name in ("accounts", "items"):
        dynamodb.send(server.connection, create_table(name))
    for n in range(ITEMS):
        put("items", item(n, **rank_in_group(dice)))
    for n in range(ACCOUNTS):
        put("accounts", item(n, balance=BALANCE))
        commit([upsert("accounts", n, balance=BALANCE)])
    # The history behind read_time grows to 64 MiB by design, so fill it before memory is watched.
    for _ in range((80 << 20) // (ITEMS * len(PADDING))):
        commit([upsert("items", n, **rank_in_group(dice)) for n in range(ITEMS)])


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
    own_connection = [("grpc.use_local_subchannel_pool", 1)]
    async with grpc.aio.insecure_channel(f"127.0.0.1:{server.port}", own_connection) as channel:
        client = Client(server, seed, channel if seed % 4 == 0 else None)
        while time.monotonic() < end:
            await asyncio.sleep(client.random.uniform(0, 2 * PAUSE))
            [step] = client.random.choices(list(STEPS), list(STEPS.values()))
            counts[f"{step.__name__}, refused"] += 1
            with suppress(Aborted):
                await asyncio.wait_for(step(client), timeout=60)
                counts[f"{step.__name__}, refused"] -= 1
                counts[step.__name__] += 1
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
    print_table([f"In {SECONDS} seconds", "Count"], sorted((+counts).items()))
    fifths = [max(memory[len(memory) * n // 5 : len(memory) * (n + 1) // 5]) for n in range(5)]
    print_table(["Fifth of the run", *"12345"], [["Peak MB", *(f"{mb:.1f}" for mb in fifths)]])
    if fifths[4] > fifths[1] * 1.05:
        sys.exit("Memory grew by more than 5% after the second fifth.")
    assert counts["datastore_index_check"] and counts["dynamodb_index_check"]


if __name__ == "__main__":
    main()
