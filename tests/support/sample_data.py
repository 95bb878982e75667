"""A little data of both APIs, with every type of value, and ways to read it all back."""

from __future__ import annotations

import json
from typing import Any

from tests.support.program import Server

Json = dict[str, Any]


def key(*path: str | int, project: str = "test", **partition: str) -> Json:
    elements = [
        {"kind": kind, "id": str(name)} if isinstance(name, int) else {"kind": kind, "name": name}
        for kind, name in zip(path[::2], path[1::2], strict=True)
    ]
    return {"partitionId": {"projectId": project, **partition}, "path": elements}


def unindexed(value: Json) -> Json:
    return value | {"excludeFromIndexes": True}


def array(*values: Json) -> Json:
    return {"arrayValue": {"values": list(values)} if values else {}}


def entities(project: str = "test") -> list[Json]:
    link = {"keyValue": key("Parent", 1, "Child", "é", project=project, namespaceId="space")}
    user = {name: unindexed({"stringValue": name}) for name in ("auth_domain", "email")}
    properties = {
        "null": {"nullValue": None},
        "false": {"booleanValue": False},
        "least": {"integerValue": "-9223372036854775808"},
        "real": {"doubleValue": 0.1},
        "time": {"timestampValue": "1969-12-31T23:59:59.999999Z"},
        "text": {"stringValue": 'é "quoted"\n'},
        "long": unindexed({"stringValue": "x" * 40_000}),
        "blob": {"blobValue": "/wA="},
        "packed": unindexed({"blobValue": "eJwDAAAAAAE=", "meaning": 22}),
        "place": {"geoPointValue": {"latitude": 1.5, "longitude": -2.5}},
        "link": link,
        "user": {"entityValue": {"properties": user}, "meaning": 20},
        "empty": array(),
        "list": array({"integerValue": "1"}, unindexed({"stringValue": "two"})),
        "single": array({"entityValue": {"key": link["keyValue"], "properties": {"link": link}}}),
    }
    return [
        {"key": key("Parent", 1, project=project), "properties": properties},
        {"key": key("Parent", 1, "Child", "name", project=project)},
    ]


TABLE = {
    "TableName": "things",
    "BillingMode": "PAY_PER_REQUEST",
    "KeySchema": [{"AttributeName": "id", "KeyType": "HASH"}],
    "AttributeDefinitions": [{"AttributeName": "id", "AttributeType": "N"}],
}


def items() -> list[Json]:
    deep: Json = {"S": "bottom"}
    for _ in range(30):
        deep = {"M": {"down": deep}}
    rich = {
        "big": {"N": "1" * 38},
        "bytes": {"B": "/wA="},
        "deep": deep,
        "list": {"L": [{"NULL": True}, {"BOOL": False}, {"S": 'é "quoted"\n'}]},
        "set": {"NS": ["1", "2.5"]},
    }
    return [{"id": {"N": "2"}, **rich}, {"id": {"N": "10"}}]


def dynamodb(server: Server, operation: str, access_key: str = "test", **request: Any) -> Any:
    headers = {
        "X-Amz-Target": f"DynamoDB_20120810.{operation}",
        "Authorization": f"AWS4-HMAC-SHA256 Credential={access_key}/20300101/us-east-1/dynamodb",
    }
    return json.loads(server.request("POST", "/", json.dumps(request).encode(), headers)[1])


def upsert(server: Server, *written: Json, project: str = "test") -> Any:
    mutations = [{"upsert": entity} for entity in written]
    return server.datastore(
        "commit", {"mode": "NON_TRANSACTIONAL", "mutations": mutations}, project
    )


def fill(server: Server) -> None:
    assert "error" not in upsert(server, *entities())
    dynamodb(server, "CreateTable", **TABLE)  # type: ignore[arg-type]
    for item in items():
        assert dynamodb(server, "PutItem", TableName="things", Item=item) == {}


def stored_entities(server: Server, project: str = "test") -> list[Json]:
    batch = server.datastore("runQuery", {"query": {}}, project)["batch"]
    return [result["entity"] for result in batch.get("entityResults", [])]


def stored_items(
    server: Server, access_key: str = "test", table: str = "things"
) -> list[Json] | None:
    """None if there is no such table."""
    found = dynamodb(server, "Scan", access_key, TableName=table).get("Items")
    return found and sorted(found, key=lambda item: int(item["id"]["N"]))


def holds_the_sample(server: Server) -> bool:
    return (stored_entities(server), stored_items(server)) == (entities(), items())
