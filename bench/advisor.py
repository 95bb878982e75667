"""Times `dowser suggest --minimal` and `dowser check` on logs of 10,000 distinct query shapes.

Each time is the best of three runs of the whole command, from start to exit.
"""

from __future__ import annotations

import argparse
import itertools
import json
import random
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from bench.harness import Json
from bench.tables import print_table
from tests.support.program import run


def shape(kind: str, equalities: list[str], sorts: list[str], ranged: bool = False) -> Json:
    filters = [(name, "=") for name in equalities] + [(sorts[0].lstrip("-"), ">")] * ranged
    return {
        "kind": kind,
        "branches": [[{"name": name, "op": op} for name, op in sorted(filters)]],
        "sorts": [
            {"name": sort.lstrip("-"), "direction": "desc" if sort[0] == "-" else "asc"}
            for sort in sorts
        ],
    }


def search_pages(filters: int) -> Iterator[Json]:
    """Every combination of optional filters with each of four sorts, on one kind after another."""
    names = [f"p{number}" for number in range(filters)]
    for page in itertools.count():
        for size in range(1, filters + 1):
            for chosen in itertools.combinations(names, size):
                for sort in ("price", "-price", "-added", "rating"):
                    yield shape(f"Page{page}", list(chosen), [sort])


def random_queries(kinds: int, properties: int) -> Iterator[Json]:
    chance = random.Random(1)
    names = [f"p{number}" for number in range(properties)]
    while True:
        sort_count = chance.choice((1, 1, 2))
        chosen = chance.sample(names, sort_count + chance.randint(1, 4))
        sorts = [chance.choice(("", "-")) + name for name in chosen[:sort_count]]
        kind = f"Kind{chance.randrange(kinds)}"
        yield shape(kind, chosen[sort_count:], sorts, ranged=chance.random() < 0.2)


WORKLOADS: dict[str, Callable[[], Iterator[Json]]] = {
    "search pages of 5 filters": lambda: search_pages(5),
    "search pages of 12 filters": lambda: search_pages(12),
    "random, 200 kinds of 10 properties": lambda: random_queries(200, 10),
    "random, 1 kind of 20 properties": lambda: random_queries(1, 20),
}


def write_log(file: Path, shapes: Iterator[Json], count: int) -> None:
    """Of `count` distinct shapes, on kinds in which p0 and p1 are arrays."""
    distinct: dict[str, Json] = {}
    while len(distinct) < count:
        one = next(shapes)
        distinct[json.dumps(one)] = one
    lines: list[Json] = [{"format": "dowser-shape-log", "version": 1}]
    for one in distinct.values():
        lines.append({"type": "datastore.query", "shape": one, "counters": {"count": 1}})
    for kind in sorted({one["kind"] for one in distinct.values()}):
        arrays = {"kind": kind, "names": ["p0", "p1"]}
        lengths = {"max_0": 4, "max_1": 3}
        lines.append({"type": "datastore.arrays", "shape": arrays, "counters": lengths})
    file.write_text("".join(json.dumps(line) + "\n" for line in lines))


def timed(folder: Path, *arguments: str) -> tuple[float, subprocess.CompletedProcess[str]]:
    seconds = []
    for _ in range(3):
        start = time.perf_counter()
        result = run(folder, *arguments, "--shape-log", "log.jsonl")
        seconds.append(time.perf_counter() - start)
        result.check_returncode()
    return min(seconds), result


def measure(shapes: Iterator[Json], count: int) -> list[str]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_log(folder / "log.jsonl", shapes, count)
        solving, result = timed(folder, "suggest", "--minimal")
        (folder / "index.yaml").write_text(result.stdout)
        again, second = timed(folder, "suggest", "--minimal")
        if second.stdout != result.stdout:
            raise RuntimeError("a second suggestion changed the first")
        checking, _ = timed(folder, "check", "--fail-on", "never")
    method = "heuristic" if "heuristic" in result.stderr else "exact"
    times = [f"{seconds:.2f} s" for seconds in (solving, again, checking)]
    return [f"{result.stdout.count('- kind:'):,}", method, *times]


def main() -> None:
    parser = argparse.ArgumentParser(description="Times the advisor on large shape logs.")
    parser.add_argument("--shapes", type=int, default=10_000)
    count = parser.parse_args().shapes
    print_table(
        [f"{count:,} shapes", "Indexes", "Method", "Solve", "Solve again", "Check"],
        ([name, *measure(shapes(), count)] for name, shapes in WORKLOADS.items()),
    )


if __name__ == "__main__":
    main()
