"""Times Datastore operations over every transport, on Dowser and on Google's emulators."""

from __future__ import annotations

from collections.abc import Callable

from bench.datastore_data import first_lookup
from bench.datastore_transports import Transport, transports
from bench.harness import Connection, Peer, Refused, Step, dowser, repeat, started
from bench.peers import google_emulators
from bench.tables import Figures, print_comparison

# Checks that the server answers rightly over a transport, and returns the step to time.
Operation = Callable[[Transport], Step]
Load = Callable[[Connection], object]


def measure(
    peer: Peer, operations: dict[str, Operation], load: Load, seconds: float
) -> dict[str, Figures]:
    """By the name of the transport. Operations that a peer lacks are left out."""
    columns: dict[str, Figures] = {}
    with started(peer, first_lookup) as server, transports(server) as available:
        load(server.connection)
        for label, operation in operations.items():
            try:
                steps = {transport.name: operation(transport) for transport in available}
            except Refused as error:
                if peer.is_dowser or "not supported" not in str(error):
                    raise
                continue
            if not peer.is_dowser:
                for step in steps.values():  # On all cores, so that a JVM's compiler keeps up.
                    repeat(step, 4 * seconds)
            for name, step in steps.items():
                columns.setdefault(name, {})[label] = server.cpu_us(step, seconds)
    return columns


def compare(operations: dict[str, Operation], load: Load, peer_seconds: float) -> None:
    """Prints a table for each transport. A peer's rounds last `peer_seconds`."""
    results = {"Dowser": measure(dowser(), operations, load, seconds=0.08)}
    for peer in google_emulators():
        results[peer.name] = measure(peer, operations, load, peer_seconds)
    for transport in results["Dowser"]:
        columns = {server: figures[transport] for server, figures in results.items()}
        print_comparison(f"{transport}, CPU µs", columns)
