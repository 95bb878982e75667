"""One face for Datastore over REST and for DynamoDB, for the benchmarks that treat them alike."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from typing import Any

from bench import datastore_data, dynamodb_data
from bench.datastore_data import PROJECT
from bench.dynamodb_data import TABLE
from bench.harness import Connection, Peer, dowser
from bench.peers import dynamodb_emulators, google_emulators


class Api(ABC):
    """Rows are entities or items. They have numbers, and `count` is how many a data set holds.

    The methods that return bytes prepare a request, and do not send it.
    """

    name: str
    rows: str
    first_request: Callable[[Connection], None]
    load: Callable[[Connection, int], None]
    peers: Callable[[], list[Peer]]

    def servers(self) -> list[Peer]:
        return [dowser(), *self.peers()]

    @abstractmethod
    def get(self, connection: Connection, number: int) -> bytes: ...

    @abstractmethod
    def put(self, connection: Connection, numbers: Iterable[int], count: int) -> bytes: ...

    @abstractmethod
    def delete(self, connection: Connection, numbers: Iterable[int]) -> bytes: ...

    @abstractmethod
    def query_20(self, connection: Connection, number: int, count: int) -> bytes:
        """Reads an index."""

    @abstractmethod
    def numbers_in(self, answer: Any) -> list[int]:
        """Those of the rows in the answer to a get or a query."""


class Datastore(Api):
    name = "Datastore"
    rows = "entities"
    first_request = staticmethod(datastore_data.first_lookup)
    load = staticmethod(datastore_data.load)
    peers = staticmethod(google_emulators)

    def get(self, connection: Connection, number: int) -> bytes:
        return connection.prepare(f"{PROJECT}:lookup", {"keys": [datastore_data.key(number)]})

    def put(self, connection: Connection, numbers: Iterable[int], count: int) -> bytes:
        tasks = (datastore_data.task(n, count) for n in numbers)
        return connection.prepare(f"{PROJECT}:commit", datastore_data.upsert(*tasks))

    def delete(self, connection: Connection, numbers: Iterable[int]) -> bytes:
        deletes = ({"delete": datastore_data.key(n)} for n in numbers)
        return connection.prepare(f"{PROJECT}:commit", datastore_data.commit(*deletes))

    def query_20(self, connection: Connection, number: int, count: int) -> bytes:
        return connection.prepare(
            f"{PROJECT}:runQuery", datastore_data.owners_top_20(number, count)
        )

    def numbers_in(self, answer: Any) -> list[int]:
        results = answer["batch"]["entityResults"] if "batch" in answer else answer["found"]
        names = (result["entity"]["key"]["path"][0]["name"] for result in results)
        return [int(name.removeprefix("task-")) for name in names]


class DynamoDb(Api):
    name = "DynamoDB"
    rows = "items"
    first_request = staticmethod(dynamodb_data.first_request)
    load = staticmethod(dynamodb_data.load)
    peers = staticmethod(dynamodb_emulators)

    def get(self, connection: Connection, number: int) -> bytes:
        request = {"TableName": TABLE, "Key": dynamodb_data.key(number)}
        return dynamodb_data.prepare(connection, ("GetItem", request))

    def put(self, connection: Connection, numbers: Iterable[int], count: int) -> bytes:
        items = (dynamodb_data.item(n, count) for n in numbers)
        return dynamodb_data.prepare(connection, dynamodb_data.put_batch(TABLE, items))

    def delete(self, connection: Connection, numbers: Iterable[int]) -> bytes:
        deletes = [{"DeleteRequest": {"Key": dynamodb_data.key(n)}} for n in numbers]
        call = ("BatchWriteItem", {"RequestItems": {TABLE: deletes}})
        return dynamodb_data.prepare(connection, call)

    def query_20(self, connection: Connection, number: int, count: int) -> bytes:
        shop = dynamodb_data.item(number, count)["shop"]
        call = dynamodb_data.query("shop", shop, IndexName="by-shop", Limit=20)
        return dynamodb_data.prepare(connection, call)

    def numbers_in(self, answer: Any) -> list[int]:
        items = answer["Items"] if "Items" in answer else [answer["Item"]]
        return [int(item["sk"]["S"].removeprefix("order#")) for item in items]


DATASTORE, DYNAMODB = APIS = (Datastore(), DynamoDb())
