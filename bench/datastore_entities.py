"""Putting and getting entities of unusual sizes and shapes, beside Google's emulators."""

from __future__ import annotations

from functools import partial

from bench import datastore_data as data
from bench.datastore_comparison import Operation, compare
from bench.datastore_transports import Transport
from bench.harness import Json, Step, in_turn

KEY = data.key(0, "Odd")


def scalar(n: int) -> Json:
    return {"stringValue": f"value {n}"} if n % 2 else {"integerValue": str(n)}


def nested(levels: int) -> Json:
    """The properties of an entity that has ten scalars, and the next level, at each level."""
    inner = {"inner": {"entityValue": {"properties": nested(levels - 1)}}} if levels > 1 else {}
    return {f"p{n}": scalar(n) for n in range(10)} | inner


PROPERTIES: dict[str, Json] = {
    "1 MB of text": {
        "text": {"stringValue": 'Één "zin" per regel.\n' * 43_000, "excludeFromIndexes": True}
    },
    "500 properties": {f"p{n}": scalar(n) for n in range(500)},
    "15 levels of ten properties": nested(15),
    "an array of 2,000": {"list": data.array([scalar(n) for n in range(2000)])},
    "one property": {},  # Last, since a cold JVM would distort it most.
}


def checked_entity(transport: Transport, properties: Json, revision: int) -> Json:
    """The entity, once it has been put and has come back the same."""
    entity = {"key": KEY, "properties": properties | {"revision": {"integerValue": str(revision)}}}
    transport.ask("commit", data.upsert(entity))
    [found] = transport.ask("lookup", {"keys": [KEY]})["found"]
    assert found["entity"]["properties"] == entity["properties"]
    return entity


def put(properties: Json, transport: Transport) -> Step:
    """Two revisions in turn, so that every write changes the entity."""
    revisions = [checked_entity(transport, properties, revision) for revision in (1, 2)]
    return in_turn([transport.prepare("commit", data.upsert(entity)) for entity in revisions])


def get(properties: Json, transport: Transport) -> Step:
    checked_entity(transport, properties, revision=0)
    return in_turn([transport.prepare("lookup", {"keys": [KEY]})])


def main() -> None:
    operations: dict[str, Operation] = {}
    for label, properties in PROPERTIES.items():
        operations[f"Put {label}"] = partial(put, properties)
        operations[f"Get {label}"] = partial(get, properties)
    compare(operations, load=lambda _: None, peer_seconds=0.2)


if __name__ == "__main__":
    main()
