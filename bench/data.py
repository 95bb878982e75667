"""The data directory, checkpoints, import and export."""

from __future__ import annotations

import statistics
import tempfile
from functools import partial
from pathlib import Path

from bench import datastore_data as data
from bench import dynamodb_data
from bench.apis import DATASTORE, DYNAMODB, Api
from bench.harness import (
    CONTROL_API,
    Connection,
    Running,
    dowser,
    scattered,
    sized,
    start_ms,
    started,
    wall_ms,
)
from bench.tables import Figure, Figures, print_columns


def first_found(connection: Connection) -> None:
    assert connection.post(f"{data.PROJECT}:lookup", {"keys": [data.key(0)]})["found"]


def restore_ms(api: Api, connection: Connection, count: int) -> Figures:
    """With one index to keep up."""
    connection.send(connection.prepare(f"{CONTROL_API}/checkpoints/full", b"", method="PUT"))
    restore = connection.prepare(f"{CONTROL_API}/checkpoints/full/restore", b"")
    numbers = scattered(count, 1500)
    samples = []
    for first in range(0, len(numbers), 100):
        for number in numbers[first : first + 100]:
            connection.send(api.put(connection, range(count + number, count + number + 1), count))
        connection.send(api.query_20(connection, 0, count))
        samples.append(wall_ms(partial(connection.send, restore)))
    return {
        f"{api.name}: restore after 100 writes, ms": Figure(statistics.median(samples)),
        f"{api.name}: the slowest of 15 restores, ms": Figure(max(samples)),
    }


def fresh_test_ms(api: Api, connection: Connection, count: int) -> Figures:
    """A test that resets, restores a checkpoint that has no index yet, writes and queries."""
    reset = connection.prepare("/reset", b"")
    restore = connection.prepare(f"{CONTROL_API}/checkpoints/bare/restore", b"")

    def test(number: int) -> None:
        write = api.put(connection, [count + number], count)
        for request in (reset, restore, write, api.query_20(connection, 0, count)):
            connection.send(request)

    connection.send(connection.prepare(f"{CONTROL_API}/checkpoints/bare", b"", method="PUT"))
    samples = [wall_ms(partial(test, number)) for number in range(7)]
    connection.send(restore)
    return {f"{api.name}: reset, restore, write and query, ms": Figure(statistics.median(samples))}


def transfer_ms(connection: Connection, count: int, form: str, scope: str, name: str) -> Figures:
    """Exports the project or table `name`, and imports that into another."""
    calls = {
        f"Export as {form}, ms": ("export", {scope: name, "format": form}),
        f"Import of {form}, ms": ("import", {scope: f"from-{form}"}),
    }

    def move(verb: str, arguments: dict[str, str]) -> None:
        moved = connection.post(f"{CONTROL_API}/{verb}", arguments | {"path": form})
        assert moved["entities"] + moved["items"] == count

    return {label: Figure(wall_ms(partial(move, *call))) for label, call in calls.items()}


def longest_wait_ms(server: Running, count: int, folder: Path) -> Figure:
    """Of single writes, sent until a whole snapshot has been written meanwhile."""
    writes = data.upserts(server.connection, count)
    seen = {file.name for file in folder.glob("*.snapshot")}
    longest, fresh = 0.0, 0
    for _ in range(1000):
        for write in writes:
            longest = max(longest, wall_ms(partial(server.connection.send, write)))
        now = {file.name for file in folder.glob("*.snapshot")}
        fresh += len(now - seen)
        seen |= now
        if fresh >= 2:
            return Figure(longest)
    raise RuntimeError("no snapshot was written")


def measure(count: int, folder: Path) -> Figures:
    with started(dowser("--allow-files", folder), DYNAMODB.first_request) as server:
        DYNAMODB.load(server.connection, count)
        figures = fresh_test_ms(DYNAMODB, server.connection, count)
        figures |= restore_ms(DYNAMODB, server.connection, count)
        dynamodb_data.load(server.connection, 0, "from-dynamodb")
        figures |= transfer_ms(server.connection, count, "dynamodb", "table", dynamodb_data.TABLE)

    with started(dowser("--allow-files", folder), data.first_lookup) as server:
        post = server.connection.post
        data.load(server.connection, count)
        figures["Upsert in memory, CPU µs"] = server.replay_us(
            data.upserts(server.connection, count)
        )
        figures |= fresh_test_ms(DATASTORE, server.connection, count)
        figures |= restore_ms(DATASTORE, server.connection, count)
        first_copy = partial(post, f"{CONTROL_API}/checkpoints/full/restore", {"project": "worker"})
        figures["First restore into another project, ms"] = Figure(wall_ms(first_copy))
        for form in ("jsonl", "datastore"):
            figures |= transfer_ms(server.connection, count, form, "project", data.PROJECT_ID)

    durable = dowser("--data-dir", folder / "data")
    with started(durable, data.first_lookup) as server:
        data.load(server.connection, count)
        figures["Upsert with --data-dir, CPU µs"] = server.replay_us(
            data.upserts(server.connection, count)
        )
        figures["Longest wait around a snapshot, ms"] = longest_wait_ms(
            server, count, folder / "data"
        )
    figures["Reopening after a kill, ms"] = start_ms(durable, first_found)
    return figures


def main() -> None:
    columns = {}
    for count in (sized(100_000), sized(1_000_000)):
        with tempfile.TemporaryDirectory() as folder:
            columns[f"{count:,} rows"] = measure(count, Path(folder))
    print_columns("Keeping data", columns)


if __name__ == "__main__":
    main()
