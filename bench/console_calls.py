"""The calls behind the console's pages, on a large kind and table. console.mjs times the pages."""

from __future__ import annotations

import json
from collections.abc import Callable
from functools import partial
from typing import Any
from urllib.parse import urlencode

from bench import datastore_data, dynamodb_data
from bench.apis import APIS
from bench.datastore_data import PROJECT, PROJECT_ID
from bench.dynamodb_data import COLLECTION, TABLE
from bench.harness import CONTROL_API, ROUNDS, Connection, Json, dowser, sized, started, wall_ms
from bench.tables import Figure, Figures, print_columns

SIZES = (sized(100_000), sized(1_000_000))
PAGE = 50
UNOBSERVED = {"X-Dowser-Unobserved": "1"}

Check = Callable[[Any], object]


def calls(connection: Connection, count: int) -> dict[str, tuple[bytes, Check]]:
    """Each with its request, and whether an answer is right."""

    def get(name: str, **parameters: str) -> bytes:
        return connection.prepare(
            f"{CONTROL_API}/{name}?{urlencode(parameters)}", b"", method="GET"
        )

    def entities(**fields: object) -> tuple[bytes, Check]:
        query = {"kind": [{"name": "Task"}], "limit": PAGE} | fields
        request = connection.prepare(f"{PROJECT}:runQuery", {"query": query}, UNOBSERVED)
        return request, lambda answer: len(datastore_data.entities(answer)) == PAGE

    def table(operation: str, **fields: object) -> bytes:
        return dynamodb_data.prepare(
            connection, (operation, {"TableName": TABLE} | fields), UNOBSERVED
        )

    def is_spread(answer: Json) -> object:
        return answer["keys"] == count // COLLECTION

    task = datastore_data.key(7) | {"partitionId": {"projectId": PROJECT_ID}}
    return {
        "Catalogue": (
            get("catalogue"),
            lambda answer: answer["kinds"][0]["count"] == answer["tables"][0]["count"] == count,
        ),
        "Shapes": (get("shapes"), lambda answer: answer["shapes"]),
        "Indexes": (get("indexes"), lambda answer: answer["indexes"]),
        "Findings": (get("report"), lambda answer: "findings" in answer),
        "Suggestion": (get("suggestion", minimal="true"), lambda answer: "rank" in answer["after"]),
        "Explain GQL": (
            get("explain", gql="SELECT * FROM Task WHERE done = true ORDER BY created"),
            lambda answer: "created" in json.dumps(answer),
        ),
        "An entity's index entries": (
            connection.prepare(f"{CONTROL_API}/entries", task),
            lambda answer: answer["composite"],
        ),
        "A page of entities": entities(),
        "The same, sorted": entities(order=[{"property": {"name": "title"}}]),
        "The same, filtered": entities(
            filter=datastore_data.where("done", "EQUAL", {"booleanValue": True})
        ),
        "A table's definition": (
            table("DescribeTable"),
            lambda answer: answer["Table"]["ItemCount"] == count,
        ),
        "A page of items": (table("Scan", Limit=PAGE), lambda answer: answer["Count"] == PAGE),
        "A table's spread over keys": (get("spread", table=TABLE), is_spread),
        "An index's spread": (get("spread", table=TABLE, index="by-shop"), is_spread),
    }


def load(connection: Connection, count: int) -> None:
    for api in APIS:
        api.load(connection, count)
        connection.send(api.query_20(connection, 0, count))  # So that there are shapes to show.


def measure(count: int) -> dict[str, Figures]:
    first, later = {}, {}
    with started(dowser(), dynamodb_data.first_request) as server:
        connection = server.connection
        load(connection, count)
        for label, (request, check) in calls(connection, count).items():
            send = partial(connection.send, request)
            first[label] = Figure(wall_ms(send))
            assert check(json.loads(send())), label
            later[label] = Figure.of([wall_ms(send) for _ in range(ROUNDS)])
    return {f"{count:,}, first": first, f"{count:,}, again": later}


def main() -> None:
    smaller, larger = map(measure, SIZES)
    print_columns("Milliseconds, by entities and items", smaller | larger)


if __name__ == "__main__":
    main()
