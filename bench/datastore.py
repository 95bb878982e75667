"""Datastore over REST JSON, beside Google's two emulators where the Cloud SDK has them."""

from __future__ import annotations

import json
import shutil
from functools import partial
from pathlib import Path

from bench import datastore_data as data
from bench.harness import (
    Figure,
    Peer,
    Running,
    dowser,
    print_columns,
    print_comparison,
    start_ms,
    started,
)

ENTITIES = 20_000
GOOGLE_PACKAGE = "com.google.cloud.datastore.emulator"
GOOGLE_EMULATORS = {
    "Legacy emulator": (
        "cloud-datastore-emulator/CloudDatastore.jar",
        "CloudDatastore",
        ["--store_on_disk=false", "--firestore_in_datastore_mode", "."],
    ),
    "Firestore emulator": (
        "cloud-firestore-emulator/cloud-firestore-emulator.jar",
        "firestore.CloudFirestore",
        ["--database-mode=datastore-mode"],
    ),
}


def java_command(jar: Path, main_class: str, options: list[str], port: int) -> list[str | Path]:
    start = ["start", "--host=127.0.0.1", f"--port={port}"]
    return ["java", "-cp", jar, f"{GOOGLE_PACKAGE}.{main_class}", *start, *options]


def google_emulators() -> list[Peer]:
    gcloud = shutil.which("gcloud")
    peers = []
    for name, (jar_name, main_class, options) in GOOGLE_EMULATORS.items():
        jar = Path(gcloud).resolve().parents[1] / "platform" / jar_name if gcloud else None
        if jar and jar.exists() and shutil.which("java"):
            peers.append(Peer(name, partial(java_command, jar, main_class, options)))
        else:
            print(f"Skipped: {name} is not installed.\n")
    return peers


def query_us(server: Running, count: int, seconds: float) -> Figure:
    requests = [
        server.connection.prepare(
            f"{data.PROJECT}:runQuery", {"query": data.owners_top_20(n, count)}
        )
        for n in data.spread(count)
    ]
    results = json.loads(server.connection.send(requests[0]))["batch"]["entityResults"]
    ranks = [int(result["entity"]["properties"]["rank"]["integerValue"]) for result in results]
    expected = (n * 7919 % count for n in range(0, count, count // data.PER_OWNER))
    assert ranks == sorted(expected, reverse=True)[:20]
    return server.replay_us(requests, seconds)


def measure(peer: Peer) -> dict[str, Figure]:
    seconds = 0.5 if peer.name == "Dowser" else 2  # A JVM needs time to warm up.
    figures = {"First answer, ms": start_ms(peer, data.first_lookup)}
    with started(peer, data.first_lookup) as server:
        prepare = server.connection.prepare
        figures["Memory idle, MB"] = server.memory_mb()
        data.load(server.connection, ENTITIES)
        figures["Memory loaded, MB"] = server.memory_mb()

        numbers = data.spread(ENTITIES, 4999)
        lookups = [prepare(f"{data.PROJECT}:lookup", {"keys": [data.key(n)]}) for n in numbers]
        found = json.loads(server.connection.send(lookups[1]))["found"][0]["entity"]
        assert found["properties"]["title"]["stringValue"] == f"Task number {numbers[1]}"
        figures["Lookup, CPU µs"] = server.replay_us(lookups, seconds)
        figures["Query of 20, CPU µs"] = query_us(server, ENTITIES, seconds)
        figures["Upsert, CPU µs"] = server.replay_us(
            data.upserts(server.connection, ENTITIES), seconds
        )
    return figures


def measure_at_size(count: int) -> dict[str, Figure]:
    with started(dowser(), data.first_lookup) as server:
        data.load(server.connection, count)
        return {
            "Query of 20, CPU µs": query_us(server, count, 0.5),
            "Memory, MB": server.memory_mb(),
        }


def main() -> None:
    peers = [dowser(), *google_emulators()]
    print_comparison(f"{ENTITIES:,} entities", {peer.name: measure(peer) for peer in peers})
    print_columns("Dowser", {f"{n:,} entities": measure_at_size(n) for n in (10_000, 1_000_000)})


if __name__ == "__main__":
    main()
