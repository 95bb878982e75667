"""What observing DynamoDB requests for the advisor costs, in instructions counted by callgrind."""

from __future__ import annotations

import re
import shutil
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

from bench.dynamodb import workloads
from bench.dynamodb_data import TABLE, Call, filtered_scan, first_request, load, prepare, send
from bench.harness import Peer, dowser, started
from bench.tables import print_table

ITEMS = 5000  # Also the number of writes after which a table's are sampled.
REQUESTS = 200
OBSERVER = "dowser::observe::DynamoDbRecorder::Accessed"


def profiled(output: Path) -> Peer:
    """Dowser, writing a profile at each DescribeLimits."""
    callgrind = ["valgrind", "--tool=callgrind", "--compress-strings=no"]
    callgrind += [f"--callgrind-out-file={output}", "--dump-before=*dynamodb::DescribeLimits(*"]
    return Peer("Dowser", lambda port: [*callgrind, *dowser().command(port)])


def instructions(profile: Path) -> tuple[int, int]:
    """In all, and in the observer with what it calls."""
    text = profile.read_text()
    calls = re.findall(rf"^cfn={OBSERVER}\(.*\ncalls=.*\n\S+ (\d+)", text, re.MULTILINE)
    return int(re.findall(r"^totals: (\d+)", text, re.MULTILINE)[0]), sum(map(int, calls))


def cases() -> list[tuple[str, Callable[[int], Call], int]]:
    """Each with its label, its call for an item's number, and how many calls to count."""

    def on_young(label: str, **more: str) -> Callable[[int], Call]:
        """That workload on a table so new that every write is observed."""
        [call] = (workload.call for workload in workloads(ITEMS) if workload.label == label)
        return lambda n: (call(n, 1)[0], call(n, 1)[1] | {"TableName": "young"} | more)

    def revised(call: Callable[[int, int], Call], revision: int) -> Callable[[int], Call]:
        return lambda n: call(n, revision)

    return [
        *((w.label, revised(w.call, i), REQUESTS) for i, w in enumerate(workloads(ITEMS))),
        ("Filtered Scan", lambda n: filtered_scan(TABLE, n % 100), 10),
        ("Early PutItem", on_young("PutItem"), REQUESTS),
        ("Early UpdateItem", on_young("UpdateItem"), REQUESTS),
        (
            "Early Query of 50 with a projection",
            on_young("Query of 50 on an index", TableName=TABLE, ProjectionExpression="sk, price"),
            30,
        ),
    ]


def measure(output: Path) -> list[Sequence[object]]:
    rows: list[Sequence[object]] = []
    with started(profiled(output), first_request) as server:
        connection = server.connection
        load(connection, ITEMS)
        load(connection, 100, "young")
        for number, (label, call, count) in enumerate(cases(), start=1):
            # The first request of a shape also writes it to the log.
            for steps in (range(3), range(3, 3 + count)):
                for step in steps:
                    connection.send(prepare(connection, call(step * 7919 % ITEMS)))
                send(connection, ("DescribeLimits", {}))
            total, observing = instructions(Path(f"{output}.{2 * number}"))
            bare = total - observing
            rows.append((label, f"{bare // count:,}", f"{observing / bare:.1%}"))
    return rows


def main() -> None:
    if not shutil.which("valgrind"):
        print("Skipped: valgrind is not on PATH.\n")
        return
    with tempfile.TemporaryDirectory() as folder:
        rows = measure(Path(folder) / "profile")
    print_table(("Request", "Instructions", "Added by observation"), rows)


if __name__ == "__main__":
    main()
