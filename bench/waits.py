"""How long a client that keeps reading single rows must wait, while another makes an index."""

from __future__ import annotations

import json
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial

from bench import datastore_data, dynamodb_data
from bench.apis import DATASTORE, DYNAMODB, Api
from bench.dynamodb_data import COLLECTION, TABLE, send
from bench.harness import ROUNDS, Connection, Peer, Running, dowser, sized, started, wall_ms
from bench.tables import Figure, Figures, print_columns, print_comparison

COMPARED, LARGEST = sized(100_000), sized(1_000_000)
SORTS = ["rank", "created", "title", "progress", "priority"]  # One for each round.

# Is given the number of rows and the round's number, and needs an index that is new in that round.
Job = Callable[[Connection, int, int], None]


def query_new_shape(connection: Connection, count: int, round_: int) -> None:
    request = datastore_data.owners_top_20(0, count, by=SORTS[round_])
    found = DATASTORE.numbers_in(connection.post(f"{datastore_data.PROJECT}:runQuery", request))
    assert len(found) == 20
    assert all(datastore_data.owner(n, count) == datastore_data.owner(0, count) for n in found)


def add_and_query_index(connection: Connection, count: int, round_: int) -> None:
    name = f"added-{round_}"
    update = dynamodb_data.definitions(shop="S", price="N") | {
        "TableName": TABLE,
        "GlobalSecondaryIndexUpdates": [{"Create": dynamodb_data.index(name, "shop", "price")}],
    }
    send(connection, ("UpdateTable", update))
    while not is_active(connection, name):
        time.sleep(0.01)
    query = dynamodb_data.query("shop", dynamodb_data.item(0, count)["shop"], IndexName=name)
    assert send(connection, query)["Count"] == COLLECTION


def is_active(connection: Connection, index: str) -> bool:
    indexes = dynamodb_data.describe(connection, TABLE)["GlobalSecondaryIndexes"]
    [status] = (one["IndexStatus"] for one in indexes if one["IndexName"] == index)
    return bool(status == "ACTIVE")


def while_reading(api: Api, server: Running, job: Callable[[], object]) -> tuple[float, float]:
    """The milliseconds that `job` takes, and the longest that a read takes meanwhile."""
    with closing(Connection(server.port)) as reader, ThreadPoolExecutor() as other_thread:
        read = partial(reader.send, api.get(reader, 7))
        assert api.numbers_in(json.loads(read())) == [7]
        running = other_thread.submit(wall_ms, job)
        longest = wall_ms(read)
        while not running.done():
            longest = max(longest, wall_ms(read))
        return running.result(), longest


def measure(api: Api, job: Job, peer: Peer, count: int) -> Figures:
    with started(peer, api.first_request) as server:
        api.load(server.connection, count)
        jobs = (partial(job, server.connection, count, n) for n in range(ROUNDS))
        durations, waits = zip(*(while_reading(api, server, one) for one in jobs), strict=True)
    return {
        "Until the query is answered, ms": Figure.of(durations),
        "Longest wait of another client, ms": Figure.of(waits),
    }


def report(title: str, api: Api, job: Job, servers: list[Peer]) -> None:
    results = {peer.name: measure(api, job, peer, COMPARED) for peer in servers}
    print_comparison(f"{title}, {COMPARED:,} {api.rows}", results)
    alone = measure(api, job, dowser(), LARGEST)
    print_columns(f"{title}, {LARGEST:,} {api.rows}", {"Dowser": alone})


def main() -> None:
    report("A query of a new shape", DATASTORE, query_new_shape, DATASTORE.servers())
    # dynalite cannot add an index to a table.
    able = [peer for peer in DYNAMODB.servers() if peer.name != "dynalite"]
    report("Adding and querying a global index", DYNAMODB, add_and_query_index, able)


if __name__ == "__main__":
    main()
