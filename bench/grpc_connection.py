"""Unary gRPC calls with as little work as harness.Connection does for HTTP/1.1.

grpcio, run on the server's core, empties its caches, which adds about 5 µs to each call's CPU time.
"""

from __future__ import annotations

import socket
import struct

DATA, HEADERS, RST_STREAM, SETTINGS, PING, GOAWAY, WINDOW_UPDATE = 0, 1, 3, 4, 6, 7, 8
END_STREAM = ACK = 1
END_HEADERS = INITIAL_WINDOW_SIZE = 4
FRAME_BYTES = 16_384
FIRST_WINDOW = 65_535
WIDE_WINDOW = 1 << 30
FIRST_OWN_FIELD = 62  # HPACK numbers a connection's own fields from here, the latest first.


def frame(kind: int, flags: int, stream: int, payload: bytes = b"") -> bytes:
    return struct.pack(">IBI", len(payload) << 8 | kind, flags, stream) + payload


class GrpcConnection:
    """Calls one method, one call at a time."""

    def __init__(self, port: int, path: str) -> None:
        self._socket = socket.create_connection(("127.0.0.1", port), timeout=600)
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._input = self._socket.makefile("rb")
        fields = {":method": "POST", ":scheme": "http", ":authority": "127.0.0.1", ":path": path}
        fields |= {"content-type": "application/grpc", "te": "trailers"}
        spelled = (f"\x40{chr(len(name))}{name}{chr(len(v))}{v}" for name, v in fields.items())
        self._first_fields = "".join(spelled).encode()
        self._later_fields = bytes(0x80 | FIRST_OWN_FIELD + n for n in reversed(range(len(fields))))
        self._stream = -1
        self._first_window = FIRST_WINDOW
        self._windows = {0: FIRST_WINDOW}  # What may be sent, on the connection and the stream.
        self._received = 0
        self._socket.sendall(
            b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n"
            + frame(SETTINGS, 0, 0, struct.pack(">HI", INITIAL_WINDOW_SIZE, WIDE_WINDOW))
            + frame(WINDOW_UPDATE, 0, 0, struct.pack(">I", WIDE_WINDOW))
        )
        self._read_frame()  # The server's settings.

    def call(self, message: bytes) -> bytes:
        """The answer. Raises if the call ends without one, as a failed call does."""
        self._stream += 2
        self._windows = {0: self._windows[0], self._stream: self._first_window}
        self._send(len(message).to_bytes(5, "big") + message)
        parts = []
        while True:
            kind, flags, payload = self._read_frame()
            if kind == DATA:
                parts.append(payload)
            if kind == HEADERS and flags & END_STREAM:
                break
        if not parts:
            raise RuntimeError(f"the call failed: {payload!r}")
        return b"".join(parts)[5:]

    def _send(self, body: bytes) -> None:
        fields = self._first_fields if self._stream == 1 else self._later_fields
        frames = [frame(HEADERS, END_HEADERS, self._stream, fields)]
        sent = 0
        while sent < len(body):
            size = min(FRAME_BYTES, len(body) - sent, *self._windows.values())
            if size == 0:
                self._socket.sendall(b"".join(frames))
                frames = []
                self._read_frame()
                continue
            flags = END_STREAM if sent + size == len(body) else 0
            frames.append(frame(DATA, flags, self._stream, body[sent : sent + size]))
            sent += size
            self._windows = {stream: room - size for stream, room in self._windows.items()}
        self._socket.sendall(b"".join(frames))

    def _read_frame(self) -> tuple[int, int, bytes]:
        """Its kind, flags and payload, after doing what the protocol asks of its receiver."""
        head, flags, stream = struct.unpack(">IBI", self._input.read(9))
        kind, payload = head & 0xFF, self._input.read(head >> 8)
        if kind in (RST_STREAM, GOAWAY):
            raise ConnectionError("the server ended the call")
        if kind == WINDOW_UPDATE and stream in self._windows:
            self._windows[stream] += int.from_bytes(payload, "big")
        elif kind == SETTINGS and not flags & ACK:
            settings = dict(struct.iter_unpack(">HI", payload))
            self._first_window = settings.get(INITIAL_WINDOW_SIZE, self._first_window)
            self._socket.sendall(frame(SETTINGS, ACK, 0))
        elif kind == PING and not flags & ACK:
            self._socket.sendall(frame(PING, ACK, 0, payload))
        elif kind == DATA:
            self._received += len(payload)
            if self._received > WIDE_WINDOW // 2:
                self._socket.sendall(frame(WINDOW_UPDATE, 0, 0, struct.pack(">I", self._received)))
                self._received = 0
        return kind, flags, payload
