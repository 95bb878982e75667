"""Builds Datastore requests, and reads what the advice commands say."""

import json
from pathlib import Path
from typing import Any

from tests.support.program import Server, run

OPERATORS = {"=": "EQUAL", ">": "GREATER_THAN"}


def value(data: Any) -> Any:
    if isinstance(data, dict):
        return data
    if isinstance(data, list):
        return {"arrayValue": {"values": [value(item) for item in data]}}
    if data is None:
        return {"nullValue": None}
    return {{int: "integerValue", float: "doubleValue", str: "stringValue"}[type(data)]: data}


def put(server: Server, kind: str, name: str, **properties: Any) -> None:
    entity = {
        "key": {"path": [{"kind": kind, "name": name}]},
        "properties": {key: value(data) for key, data in properties.items()},
    }
    body = {"mode": "NON_TRANSACTIONAL", "mutations": [{"upsert": entity}]}
    assert "error" not in server.datastore("commit", body)


def query(server: Server, kind: str, words: str, **extra: Any) -> Any:
    """`words` is such as "a= b> -b": filters against 1, then sorts."""
    filters, order = [], []
    for word in words.split():
        if word[-1] in OPERATORS:
            test = {"property": {"name": word[:-1]}, "op": OPERATORS[word[-1]], "value": value(1)}
            filters.append({"propertyFilter": test})
        else:
            direction = "DESCENDING" if word[0] == "-" else "ASCENDING"
            order.append({"property": {"name": word.lstrip("-")}, "direction": direction})
    body: Any = {"kind": [{"name": kind}], "order": order, **extra}
    if filters:
        body["filter"] = {"compositeFilter": {"op": "AND", "filters": filters}}
    return server.datastore("runQuery", {"query": body})


def refused(answer: Any) -> bool:
    if "error" in answer:
        assert answer["error"]["status"] == "FAILED_PRECONDITION", answer
    return "error" in answer


def index_item(index: Any) -> str:
    """`index`, in its JSON form, as an item of index.yaml."""
    lines = [f"- kind: {index['kind']}", f"  ancestor: {index['ancestor']}", "  properties:"]
    for column in index["properties"]:
        lines += [f"  - name: {column['name']}", f"    direction: {column['direction']}"]
    return "\n".join(lines) + "\n"


def index_of(kind: str, words: str) -> Any:
    columns = [
        {"name": word.lstrip("-"), "direction": "desc" if word[0] == "-" else "asc"}
        for word in words.split()
    ]
    return {"kind": kind, "ancestor": False, "properties": columns}


def declare(folder: Path, *indexes: Any) -> None:
    (folder / "index.yaml").write_text("indexes:\n" + "".join(map(index_item, indexes)))


def declared(folder: Path, *options: str | Path) -> Any:
    result = run(folder, "indexes", "--format", "json", *options)
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def findings(folder: Path, *options: str | Path) -> Any:
    result = run(folder, "check", "--format", "json", *options)
    assert result.returncode in (0, 1), result.stderr
    return json.loads(result.stdout)["findings"]


def rules(found: Any, *severities: str) -> list[str]:
    return sorted(f["rule"] for f in found if not severities or f["severity"] in severities)
