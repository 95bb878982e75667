"""Whole test suites on the official Node clients, from spawning the emulator to their exit."""

from __future__ import annotations

import subprocess
import time
from pathlib import Path

from bench.apis import DATASTORE, DYNAMODB, Api
from bench.harness import Peer, sized, started
from bench.tables import Figure, Figures, print_comparison
from tests.support.program import offline_environment

SCRIPTS = Path(__file__).parent / "node"
USERS = sized(30)  # Each script runs its ten tests for each of them.
TESTS = 10 * USERS
RUNS = 3


def run_once(api: Api, peer: Peer, script: str, *arguments: str) -> tuple[float, float]:
    """The seconds in all, and the server's CPU seconds. Raises unless every test passes."""
    command = ["node", "--test-reporter=tap", str(SCRIPTS / script), *arguments]
    begin = time.perf_counter()
    with started(peer, api.first_request) as server:
        settings = {"SUITE_HOST": f"127.0.0.1:{server.port}", "SUITE_USERS": str(USERS)}
        environment = offline_environment(**settings)
        result = subprocess.run(
            command, env=environment, capture_output=True, text=True, timeout=300
        )
        cpu_seconds = server.cpu_seconds()
    if result.returncode or f"\n# pass {TESTS}\n" not in result.stdout:
        raise RuntimeError(f"{script} failed on {peer.name}:\n{result.stdout}{result.stderr}")
    return time.perf_counter() - begin, cpu_seconds


def measure(api: Api, peer: Peer, label: str, script: str, *arguments: str) -> Figures:
    walls, cpus = zip(*(run_once(api, peer, script, *arguments) for _ in range(RUNS)), strict=True)
    return {f"{label}, s": Figure.of(walls), f"{label}, the server's CPU s": Figure.of(cpus)}


def measure_datastore(peer: Peer) -> Figures:
    return measure(DATASTORE, peer, "With transactions", "datastore.mjs")


def measure_dynamodb(peer: Peer) -> Figures:
    figures = measure(DYNAMODB, peer, "Without transactions", "dynamodb.mjs")
    if peer.name != "dynalite":  # It has none.
        figures |= measure(DYNAMODB, peer, "With transactions", "dynamodb.mjs", "transactions")
    return figures


def main() -> None:
    for api, measure_api in ((DATASTORE, measure_datastore), (DYNAMODB, measure_dynamodb)):
        results = {peer.name: measure_api(peer) for peer in api.servers()}
        print_comparison(f"{TESTS} tests of {api.name}", results)


if __name__ == "__main__":
    main()
