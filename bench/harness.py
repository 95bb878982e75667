"""Starts servers on loopback, and measures the CPU time and memory that they use (Linux only)."""

from __future__ import annotations

import json
import os
import re
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bench.tables import Figure
from tests.support.program import DOWSER, offline_environment

Json = dict[str, Any]
Step = Callable[[int], object]  # Is called with 0, 1, 2 and so on.

QUICK = "BENCH_QUICK" in os.environ  # Shows that the benchmarks work; the figures mean little.
ROUNDS = 5
CONTROL_API = "/_dowser/api"


def sized(count: int) -> int:
    """`count`, or less in a quick run."""
    return count // 20 if QUICK else count


def scattered(count: int, samples: int = 5000) -> list[int]:
    """Numbers below `count`, in an order that defeats caches."""
    return [n * 104_729 % count for n in range(samples)]


def wall_ms(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return (time.perf_counter() - start) * 1000


def repeat(step: Step, seconds: float, first: int = 0) -> int:
    """Takes at least one step, counting from `first`. Returns the number of the next."""
    number, end = first, time.monotonic() + (seconds / 10 if QUICK else seconds)
    while number == first or time.monotonic() < end:
        step(number)
        number += 1
    return number


def in_turn(actions: Sequence[Callable[[], object]]) -> Step:
    """Each step takes the next action, and the first again after the last."""
    return lambda n: actions[n % len(actions)]()


@dataclass(frozen=True)
class Peer:
    """A server: its name, and its command line for a port. It starts in an empty folder."""

    name: str
    command: Callable[[int], Sequence[str | Path]]

    @property
    def is_dowser(self) -> bool:
        return self.name == "Dowser"


def dowser(*options: str | Path) -> Peer:
    return Peer("Dowser", lambda port: [DOWSER, "serve", "--port", str(port), *options])


class Refused(Exception):
    """The server answered with an error."""


class Connection:
    """HTTP/1.1 with keep-alive, and little enough work that the server's caches stay warm."""

    def __init__(self, port: int) -> None:
        self._port = port
        self._socket = socket.create_connection(("127.0.0.1", port), timeout=600)
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._input = self._socket.makefile("rb")

    def prepare(
        self, path: str, body: Any, headers: dict[str, str] | None = None, method: str = "POST"
    ) -> bytes:
        """A request with `body`, which is sent as JSON unless it is bytes."""
        content = body if isinstance(body, bytes) else json.dumps(body).encode()
        fields = {"Host": f"127.0.0.1:{self._port}", "Content-Type": "application/json"}
        fields |= (headers or {}) | {"Content-Length": str(len(content))}
        lines = [
            f"{method} {path} HTTP/1.1",
            *(f"{name}: {value}" for name, value in fields.items()),
        ]
        return "\r\n".join([*lines, "", ""]).encode() + content

    def write(self, request: bytes) -> None:
        self._socket.sendall(request)

    def read(self) -> tuple[int, bytes]:
        """The next response's status and body."""
        status = self._input.readline()
        length = None
        while (line := self._input.readline()).strip():
            if line.lower().startswith(b"content-length:"):
                length = int(line[15:])
        if not status:
            raise ConnectionError("the server closed the connection")
        body = self._read_chunks() if length is None else self._input.read(length)
        return int(status.split()[1]), body

    def exchange(self, request: bytes) -> tuple[int, bytes]:
        self.write(request)
        return self.read()

    def send(self, request: bytes) -> bytes:
        """The response's body. Raises Refused unless its status is 200."""
        status, body = self.exchange(request)
        if status != 200:
            raise Refused(f"{status}: {body[:500]!r}")
        return body

    def post(self, path: str, body: Any, headers: dict[str, str] | None = None) -> Any:
        return json.loads(self.send(self.prepare(path, body, headers)))

    def close(self) -> None:
        self._input.close()
        self._socket.close()

    def _read_chunks(self) -> bytes:
        chunks = []
        while size := int(self._input.readline(), 16):
            chunks.append(self._input.read(size + 2)[:-2])
        self._input.readline()
        return b"".join(chunks)


@dataclass(frozen=True)
class Running:
    process: subprocess.Popen[bytes]
    port: int
    connection: Connection
    start_ms: float  # From being spawned to its first answer.

    def cpu_seconds(self) -> float:
        # The kernel's name for another process's CPU clock, as clock_getcpuclockid(3) makes it.
        return time.clock_gettime(~self.process.pid << 3 | 2)

    def memory_mb(self) -> Figure:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return Figure(int(re.findall(r"VmRSS:\s*(\d+)", status)[0]) / 1024)

    @contextmanager
    def on_one_core(self) -> Iterator[None]:
        """Waking a process on another core can cost more than a request, and varies threefold."""
        everywhere = os.sched_getaffinity(0)
        self._set_cores({max(everywhere)})
        try:
            yield
        finally:
            self._set_cores(everywhere)

    def _set_cores(self, cores: set[int]) -> None:
        for pid in (os.getpid(), self.process.pid):
            for thread in Path(f"/proc/{pid}/task").iterdir():
                with suppress(ProcessLookupError):
                    os.sched_setaffinity(int(thread.name), cores)

    def cpu_us(self, step: Step, seconds: float = 0.4) -> Figure:
        """The server's CPU time for one step, in rounds of `seconds`. One more round warms up."""
        samples = []
        done = 0
        with self.on_one_core():
            for _ in range(ROUNDS + 1):
                first, cpu = done, self.cpu_seconds()
                done = repeat(step, seconds, first)
                samples.append((self.cpu_seconds() - cpu) * 1e6 / (done - first))
        return Figure.of(samples[1:])

    def replay_us(self, requests: Sequence[bytes], seconds: float = 0.4) -> Figure:
        """The same for prepared requests, sent in turn."""
        return self.cpu_us(lambda n: self.connection.send(requests[n % len(requests)]), seconds)

    def series_us(self, requests: Sequence[bytes]) -> Figure:
        """The same for all of the requests together."""
        return self.cpu_us(lambda _: [self.connection.send(request) for request in requests])


@contextmanager
def started(peer: Peer, first_request: Callable[[Connection], object]) -> Iterator[Running]:
    """Yields once `first_request` has been answered, and kills the server afterwards."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "WEB-INF").mkdir()  # Google's legacy emulator insists on it.
        command, environment = peer.command(port), offline_environment()
        begin = time.perf_counter()
        process = subprocess.Popen(
            command,
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        try:
            connection = _first_answer(process, port, first_request)
            yield Running(process, port, connection, (time.perf_counter() - begin) * 1000)
        finally:
            process.kill()
            process.wait()


def _first_answer(
    process: subprocess.Popen[bytes], port: int, first_request: Callable[[Connection], object]
) -> Connection:
    deadline = time.monotonic() + 120
    while process.poll() is None and time.monotonic() < deadline:
        try:
            connection = Connection(port)
            first_request(connection)
            return connection
        except ConnectionError:
            time.sleep(0.0001)
    raise RuntimeError(f"{process.args!r} did not start")


def peaks_by_fifth(samples: Sequence[float]) -> list[float]:
    return [max(samples[len(samples) * n // 5 : len(samples) * (n + 1) // 5]) for n in range(5)]


def start_ms(peer: Peer, first_request: Callable[[Connection], object]) -> Figure:
    """The time to the first answer, over up to 15 starts: fewer if they are slow."""
    samples: list[float] = []
    while len(samples) < 3 or (len(samples) < 15 and sum(samples) < 2000):
        with started(peer, first_request) as server:
            samples.append(server.start_ms)
    return Figure.of(samples)
