"""One table behind boto3, for tests of the DynamoDB advisor."""

from __future__ import annotations

import json
from collections.abc import Iterable
from typing import Any

import boto3

from tests.support.program import Server

Json = dict[str, Any]


def key_schema(names: str) -> list[Json]:
    kinds = ("HASH", "RANGE")
    return [{"AttributeName": name, "KeyType": kinds[i]} for i, name in enumerate(names.split())]


def index(name: str, key: str, projection: str | list[str] = "ALL") -> Json:
    held: Json = {"ProjectionType": projection}
    if isinstance(projection, list):
        held = {"ProjectionType": "INCLUDE", "NonKeyAttributes": projection}
    return {"IndexName": name, "KeySchema": key_schema(key), "Projection": held}


class App:
    """Adds up the capacity that its requests consume. All key attributes are strings."""

    def __init__(
        self, server: Server, key: str, *indexes: Json, local: Json | None = None, **more: Any
    ) -> None:
        self.server = server
        self.client = boto3.resource("dynamodb", endpoint_url=server.url).meta.client
        self.key = key.split()
        self.read_units = self.index_write_units = 0.0
        schemas = [key_schema(key), *(each["KeySchema"] for each in (*indexes, local) if each)]
        names = sorted({part["AttributeName"] for schema in schemas for part in schema})
        request: Json = {
            "TableName": "things",
            "BillingMode": "PAY_PER_REQUEST",
            "KeySchema": schemas[0],
            "AttributeDefinitions": [{"AttributeName": n, "AttributeType": "S"} for n in names],
        }
        if indexes:
            request["GlobalSecondaryIndexes"] = indexes
        if local:
            request["LocalSecondaryIndexes"] = [local]
        self.client.create_table(**request | more)

    def call(self, operation: str, **request: Any) -> Json:
        request = {"TableName": "things", "ReturnConsumedCapacity": "INDEXES"} | request
        reply: Json = getattr(self.client, operation)(**request)
        self._charge(reply["ConsumedCapacity"], is_read=operation in ("get_item", "query", "scan"))
        return reply

    def _charge(self, capacity: Json, is_read: bool) -> None:
        if is_read:
            self.read_units += capacity["CapacityUnits"]
        else:
            self.index_write_units += capacity["CapacityUnits"] - capacity["Table"]["CapacityUnits"]

    def load(self, items: Iterable[Json]) -> None:
        puts = [{"PutRequest": {"Item": item}} for item in items]
        for first in range(0, len(puts), 25):
            reply = self.client.batch_write_item(
                RequestItems={"things": puts[first : first + 25]}, ReturnConsumedCapacity="INDEXES"
            )
            self._charge(reply["ConsumedCapacity"][0], is_read=False)

    def key_of(self, item: Json) -> Json:
        return {name: item[name] for name in self.key}

    def put(self, **item: Any) -> None:
        self.call("put_item", Item=item)

    def get(self, item: Json, **request: Any) -> Any:
        return self.call("get_item", Key=self.key_of(item), **request)["Item"]

    def delete(self, item: Json) -> None:
        self.call("delete_item", Key=self.key_of(item))

    def set(self, item: Json, name: str, value: Any, **request: Any) -> None:
        self.call(
            "update_item",
            Key=self.key_of(item),
            UpdateExpression="SET #name = :value",
            ExpressionAttributeNames={"#name": name},
            ExpressionAttributeValues={":value": value},
            **request,
        )

    def read(self, operation: str, **request: Any) -> list[Json]:
        """The items of all the pages."""
        reply = self.call(operation, **request)
        items: list[Json] = reply["Items"]
        if "LastEvaluatedKey" in reply:
            request["ExclusiveStartKey"] = reply["LastEvaluatedKey"]
            items += self.read(operation, **request)
        return items

    def scan(self, condition: Any, **request: Any) -> list[Json]:
        return self.read("scan", FilterExpression=condition, **request)

    def query(self, condition: Any, **request: Any) -> list[Json]:
        return self.read("query", KeyConditionExpression=condition, **request)

    def rewritten(self, rewrite: Json, values: Json, **request: Any) -> list[Json]:
        """Runs one of a fix's `queries`, with the values of its placeholders."""
        request |= rewrite["request"]
        if values:
            request["ExpressionAttributeValues"] = {f":{n}": value for n, value in values.items()}
        return self.read(rewrite["operation"].lower(), **request)

    def configure(self, **scale: float) -> None:
        table = {name.replace("_", "-"): value for name, value in scale.items()}
        settings = {"dynamodb": {"tables": {"things": table}}}
        (self.server.folder / "dowser.yaml").write_text(json.dumps(settings))

    def findings(self) -> list[Json]:
        return list(self.server.control("GET", "report")["findings"])

    def verdicts(self) -> list[str]:
        return [f"{finding['severity']} {finding['rule']}" for finding in self.findings()]

    def only(self, verdict: str) -> Json:
        assert self.verdicts() == [verdict], self.findings()
        return self.findings()[0]

    def apply(self, finding: Json) -> None:
        """Changes the indexes, empties the table, and counts capacity anew."""
        for request in finding["fix"]["update_table"]:
            self.client.update_table(**request)
        keys = [{"DeleteRequest": {"Key": self.key_of(item)}} for item in self.read("scan")]
        for first in range(0, len(keys), 25):
            self.client.batch_write_item(RequestItems={"things": keys[first : first + 25]})
        self.read_units = self.index_write_units = 0.0

    def assert_costs(self, finding: Json, when: str) -> None:
        for name, measured in ("read", self.read_units), ("write", self.index_write_units):
            predicted = finding["evidence"][when][f"{name}_units"]
            assert abs(predicted - measured) <= 0.05 * measured, (name, predicted, measured)


def created(finding: Json) -> str:
    """The index that a fix creates, as "PARTITION KEY / SORT KEY: PROJECTION"."""
    made = finding["fix"]["update_table"][0]["GlobalSecondaryIndexUpdates"][0]["Create"]
    partition, sort = (
        " ".join(part["AttributeName"] for part in made["KeySchema"] if part["KeyType"] == kind)
        for kind in ("HASH", "RANGE")
    )
    held = made["Projection"].get("NonKeyAttributes", [made["Projection"]["ProjectionType"]])
    return f"{partition}{' / ' if sort else ''}{sort}: {' '.join(held)}"
