"""Writes the linker script that keeps together the code of a server's start and common calls."""

from __future__ import annotations

import re
import sys
import tempfile
from bisect import bisect
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from bench import console_calls, datastore_data, dynamodb_data
from bench.datastore_transports import transports
from bench.dynamodb import workloads
from bench.harness import CONTROL_API, Peer, Running, dowser, started

ROWS = 1000
LONGEST_NAME = 120  # The rest of a longer one is left to a wildcard.
SCRIPT = """\
/* Written by scripts/hot-code. */
SECTIONS {{ .text.hot : {{
*(.text.startup .text.startup.*)
{}
}} }} INSERT AFTER .plt;
"""


class Section(NamedTuple):
    address: int
    name: str
    origin: str  # An object file, or "library(member)".

    def pattern(self) -> str | None:
        """A library whose functions have no sections of their own is placed a member at a time."""
        if self.name == ".text":
            member = re.fullmatch(r"(?:.*/)?(lib[^/]+)\((.+)\)", self.origin)
            return f"*{member[1]}:{member[2]}(.text)" if member else None
        if self.name.startswith(".text.startup") or self.name == ".text.unlikely":
            return None
        return f"*({self.name[:LONGEST_NAME]}{'*' * (len(self.name) > LONGEST_NAME)})"


def sections_in(link_map: Path) -> list[Section]:
    placed = link_map.read_text().partition("Linker script and memory map")[2]
    rows = re.findall(r"^ (\.text\S*)\s+(0x\w+)\s+0x0*[1-9a-f]\w* (\S+)", placed, re.MULTILINE)
    return sorted(Section(int(address, 16), name, origin) for name, address, origin in rows)


def use_controls(server: Running) -> None:
    """What a test runner and the console begin with."""
    for method, path in (
        ("GET", f"{CONTROL_API}/catalogue"),
        ("PUT", f"{CONTROL_API}/checkpoints/seeded"),
        ("POST", f"{CONTROL_API}/checkpoints/seeded/restore"),
        ("POST", "/reset"),
    ):
        server.connection.send(server.connection.prepare(path, b"", method=method))


def seed_datastore(server: Running) -> None:
    datastore_data.load(server.connection, ROWS)


def use_datastore(server: Running) -> None:
    seed_datastore(server)
    with transports(server) as ways:
        for number, way in enumerate(ways):
            way.ask("lookup", {"keys": [datastore_data.key(number)]})
            way.ask("runQuery", datastore_data.owners_top_20(number, ROWS))
            way.ask("commit", datastore_data.upsert(datastore_data.task(number, ROWS, revision=1)))


def use_dynamodb(server: Running) -> None:
    dynamodb_data.first_request(server.connection)
    dynamodb_data.load(server.connection, ROWS)
    for workload in workloads(ROWS):
        dynamodb_data.send(server.connection, workload.call(0, 1))
    dynamodb_data.send(server.connection, dynamodb_data.filtered_scan(dynamodb_data.TABLE, 0))
    use_controls(server)  # With a table they run more code.


def use_console(server: Running) -> None:
    dynamodb_data.first_request(server.connection)
    console_calls.load(server.connection, ROWS)
    for request, _ in console_calls.calls(server.connection, ROWS).values():
        server.connection.send(request)


def addresses_run(use: Callable[[Running], None]) -> set[int]:
    with tempfile.NamedTemporaryFile("r") as profile:
        callgrind = ["valgrind", "--tool=callgrind", "--dump-instr=yes", "--compress-pos=no"]
        callgrind.append(f"--callgrind-out-file={profile.name}")
        traced = Peer("Dowser", lambda port: [*callgrind, *dowser().command(port)])
        with started(traced, datastore_data.first_lookup) as server:
            use(server)
            server.process.terminate()
            server.process.wait()
        return {int(line.split()[0], 16) for line in profile if line.startswith("0x")}


def main() -> None:
    link_map, script = map(Path, sys.argv[1:])
    sections = sections_in(link_map)
    starts = [section.address for section in sections]
    # Each use adds a stretch of its own, so that a server for one API leaves the other's alone.
    patterns: list[str] = []
    uses = (use_controls, seed_datastore, use_datastore, use_dynamodb, use_console)
    for use in (lambda _: None, *uses):
        run = {sections[bisect(starts, address) - 1] for address in addresses_run(use)}
        patterns += sorted({section.pattern() or "" for section in run} - {"", *patterns})
    script.write_text(SCRIPT.format("\n".join(patterns)))


if __name__ == "__main__":
    main()
