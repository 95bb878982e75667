"""Datastore over REST JSON, beside Google's two emulators where the Cloud SDK has them."""

from __future__ import annotations

import json

from bench import datastore_data as data
from bench.harness import Peer, Running, dowser, scattered, sized, start_ms, started
from bench.peers import google_emulators
from bench.tables import Figure, Figures, print_columns, print_comparison

ENTITIES = sized(20_000)
SIZES = (10_000, sized(1_000_000))


def query_us(server: Running, count: int, seconds: float) -> Figure:
    path = f"{data.PROJECT}:runQuery"
    requests = [
        server.connection.prepare(path, data.owners_top_20(n, count)) for n in scattered(count)
    ]
    found = data.entities(json.loads(server.connection.send(requests[0])))
    expected = (data.rank(n, count) for n in range(0, count, count // data.PER_OWNER))
    assert [data.integer(task, "rank") for task in found] == sorted(expected, reverse=True)[:20]
    return server.replay_us(requests, seconds)


def measure(peer: Peer) -> Figures:
    seconds = 0.5 if peer.is_dowser else 2  # A JVM needs time to warm up.
    figures = {"First answer, ms": start_ms(peer, data.first_lookup)}
    with started(peer, data.first_lookup) as server:
        prepare = server.connection.prepare
        figures["Memory idle, MB"] = server.memory_mb()
        data.load(server.connection, ENTITIES)
        figures["Memory loaded, MB"] = server.memory_mb()

        numbers = scattered(ENTITIES, 4999)
        lookups = [prepare(f"{data.PROJECT}:lookup", {"keys": [data.key(n)]}) for n in numbers]
        found = json.loads(server.connection.send(lookups[1]))["found"][0]["entity"]
        assert found["properties"]["title"]["stringValue"] == f"Task number {numbers[1]}"
        figures["Lookup, CPU µs"] = server.replay_us(lookups, seconds)
        figures["Query of 20, CPU µs"] = query_us(server, ENTITIES, seconds)
        figures["Upsert, CPU µs"] = server.replay_us(
            data.upserts(server.connection, ENTITIES), seconds
        )
    return figures


def measure_at_size(count: int) -> Figures:
    with started(dowser(), data.first_lookup) as server:
        data.load(server.connection, count)
        return {
            "Query of 20, CPU µs": query_us(server, count, 0.5),
            "Memory, MB": server.memory_mb(),
        }


def main() -> None:
    peers = [dowser(), *google_emulators()]
    print_comparison(f"{ENTITIES:,} entities", {peer.name: measure(peer) for peer in peers})
    print_columns("Dowser", {f"{n:,} entities": measure_at_size(n) for n in SIZES})


if __name__ == "__main__":
    main()
