"""Requests that read or write everything, and how long another client must wait meanwhile."""

from __future__ import annotations

import random
import struct
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from bench import datastore_data as data
from bench import dynamodb_data
from bench.apis import DATASTORE, DYNAMODB, Api
from bench.datastore_data import PROJECT
from bench.dynamodb_data import TABLE
from bench.harness import CONTROL_API, Connection, Running, dowser, sized, started
from bench.scan import write_repository
from bench.tables import Figure, Figures, print_columns
from bench.waits import while_reading

ROWS = sized(1_000_000)
VECTORS, DIMENSIONS = sized(50_000), 768
VECTOR_MEANING = 31


class Results:
    def __init__(self) -> None:
        self.cpu: Figures = {}
        self.waits: Figures = {}

    def take(
        self,
        name: str,
        api: Api,
        server: Running,
        alone: Callable[[], object],
        beside: Callable[[], object] | None = None,
    ) -> None:
        """Runs `alone` for its CPU time, and then `beside`, or the same again, beside a reader."""
        before = server.cpu_seconds()
        alone()
        self.cpu[name] = Figure((server.cpu_seconds() - before) * 1000)
        self.waits[name] = Figure(while_reading(api, server, beside or alone)[1])


def transfer(results: Results, api: Api, server: Running, form: str, scope: str, name: str) -> None:
    """Exports the project or table `name`, and imports that into new ones."""

    def move(verb: str, path: str, **arguments: str) -> None:
        moved = server.connection.post(f"{CONTROL_API}/{verb}", arguments | {"path": path})
        assert moved["entities"] + moved["items"] == ROWS

    exports = (partial(move, "export", f"{form}-{n}", format=form, **{scope: name}) for n in "ab")
    results.take(f"Export as `{form}`", api, server, *exports)
    imports = (partial(move, "import", f"{form}-a", **{scope: f"{form}-{n}"}) for n in "ab")
    results.take(f"Import of `{form}`", api, server, *imports)


def entities(results: Results, folder: str) -> None:
    with started(dowser("--allow-files", folder), data.first_lookup) as server:
        connection = server.connection
        data.load(connection, ROWS)

        def add_up() -> None:
            total = data.gql("AGGREGATE SUM(rank) AS total OVER (SELECT * FROM Task)")
            batch = connection.post(f"{PROJECT}:runAggregationQuery", total)["batch"]
            found = batch["aggregationResults"][0]["aggregateProperties"]["total"]
            assert int(found["integerValue"]) == ROWS * (ROWS - 1) // 2

        add_up()  # Builds the index.
        results.take("Sum of all", DATASTORE, server, add_up)

        connection.send(connection.prepare(f"{CONTROL_API}/checkpoints/all", b"", method="PUT"))
        restore = partial(connection.post, f"{CONTROL_API}/checkpoints/all/restore")
        copies = (partial(restore, {"project": name}) for name in ("one", "two"))
        results.take("A worker's first copy", DATASTORE, server, *copies)
        for form in ("jsonl", "datastore"):
            transfer(results, DATASTORE, server, form, "project", data.PROJECT_ID)


def items(results: Results, folder: str) -> None:
    with started(dowser("--allow-files", folder), DYNAMODB.first_request) as server:
        connection = server.connection
        dynamodb_data.load(connection, ROWS)
        spread = connection.prepare(f"{CONTROL_API}/spread?table={TABLE}", b"", method="GET")
        results.take("Key spread", DYNAMODB, server, partial(connection.send, spread))
        for name in "ab":
            dynamodb_data.send(connection, dynamodb_data.create_table(f"dynamodb-{name}"))
        transfer(results, DYNAMODB, server, "dynamodb", "table", TABLE)


def field(number: int, content: bytes) -> bytes:
    """A length-delimited field of a protobuf message. JSON would take minutes to write."""
    size, length = len(content), b""
    for value in (number << 3 | 2, size):
        while value >= 0x80:
            length, value = length + bytes([value & 0x7F | 0x80]), value >> 7
        length += bytes([value])
    return length + content


def load_vectors(connection: Connection) -> None:
    chance = random.Random(1)
    elements = [field(1, b"\x19" + struct.pack("<d", chance.random())) for _ in range(4096)]
    as_vector = bytes([14 << 3, VECTOR_MEANING, 0x98, 0x01, 1])  # Its meaning, and no index.
    headers = {"Content-Type": "application/x-protobuf"}
    for first in range(0, VECTORS, 250):
        request = bytes([5 << 3, 2])  # Not transactional.
        for n in range(first, first + 250):
            vector = field(9, b"".join(chance.choices(elements, k=DIMENSIONS))) + as_vector
            key = field(2, field(1, b"Document") + field(3, str(n).encode()))
            entity = field(1, key) + field(3, field(1, b"embedding") + field(2, vector))
            request += field(6, field(6, entity))
        connection.send(connection.prepare(f"{PROJECT}:commit", request, headers))


def vectors(results: Results) -> None:
    with started(dowser(), data.first_lookup) as server:
        data.load(server.connection, 100)
        load_vectors(server.connection)
        wanted = data.array([{"doubleValue": n % 10 / 10} for n in range(DIMENSIONS)])
        search = {
            "vectorProperty": {"name": "embedding"},
            "queryVector": wanted | {"meaning": VECTOR_MEANING},
            "distanceMeasure": "COSINE",
            "limit": 10,
        }

        def find() -> None:
            query = {"query": {"kind": [{"name": "Document"}], "findNearest": search}}
            assert len(data.entities(server.connection.post(f"{PROJECT}:runQuery", query))) == 10

        find()  # Writes the index file.
        results.take(f"Nearest of {VECTORS:,} vectors of {DIMENSIONS}", DATASTORE, server, find)


def source(results: Results, folder: str) -> None:
    """The two requests that make a server read the app's source. Each does so only once, so its CPU
    time includes that of the other client's reads."""
    write_repository(Path(folder), ROWS, one_in=10)
    from_test = {"X-Dowser-Test": "test_it", "X-Dowser-Source": "tests/test_app.py:3"}
    query = data.gql("SELECT * FROM Task ORDER BY title, rank")
    item = dynamodb_data.item(0, 100) | {"pk": {"S": "KILN#17"}}

    def run_query(connection: Connection) -> None:
        connection.post(f"{PROJECT}:runQuery", query, from_test)

    def put(connection: Connection) -> None:
        dynamodb_data.send(connection, ("PutItem", {"TableName": TABLE, "Item": item}))

    for name, api, request in (
        ("A test's query that lacks an index", DATASTORE, run_query),
        ("A key with a word in capitals", DYNAMODB, put),
    ):
        with started(dowser("--source", folder), api.first_request) as server:
            api.load(server.connection, 100)
            before = server.cpu_seconds()
            wait = while_reading(api, server, partial(request, server.connection))[1]
            row = f"{name}, with {ROWS:,} lines of source"
            results.cpu[row] = Figure((server.cpu_seconds() - before) * 1000)
            results.waits[row] = Figure(wait)


def main() -> None:
    results = Results()
    with tempfile.TemporaryDirectory() as folder:
        entities(results, folder)
        items(results, folder)
    with tempfile.TemporaryDirectory() as folder:
        source(results, folder)
    vectors(results)
    columns = {"CPU ms": results.cpu, "Longest wait of another client, ms": results.waits}
    print_columns(f"Long requests, {ROWS:,} rows", columns)


if __name__ == "__main__":
    main()
