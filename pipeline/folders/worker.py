"""A worker process, and the messages that it exchanges with the writer."""

from __future__ import annotations

import gc
import os
import resource
import signal
import socket
import sys
import threading
import time
from contextlib import suppress

DONE, FAILED, OUT_OF_MEMORY = b"done", b"failed", b"memory"
LAST_WORDS_SECONDS = 0.3
_GRACE_SECONDS = 10


def send(channel: socket.socket, *parts: bytes) -> None:
    channel.sendall(b"".join([*(len(part).to_bytes(8) for part in parts), *parts]))


def receive(channel: socket.socket, count: int) -> list[bytes]:
    sizes = _read(channel, 8 * count)
    return [_read(channel, int.from_bytes(sizes[at : at + 8])) for at in range(0, len(sizes), 8)]


def _read(channel: socket.socket, size: int) -> bytes:
    chunks = []
    while size:
        if not (chunk := channel.recv(min(size, 2**20))):
            raise EOFError
        chunks.append(chunk)
        size -= len(chunk)
    return b"".join(chunks)


def _serve(channel: socket.socket) -> None:
    try:
        from pipeline.folders.tasks import perform
    except Exception as error:
        send(channel, FAILED, type(error).__name__.encode())
        return
    send(channel, DONE, b"")
    settings = b""
    while True:
        step, seconds, new_settings, payload = receive(channel, 4)
        settings = new_settings or settings
        # The writer keeps the time. This ends a hung parser if the writer itself is gone.
        signal.alarm(int(float(seconds)) + _GRACE_SECONDS)
        try:
            reply = DONE, perform(step.decode(), settings, payload)
        except MemoryError:
            reply = OUT_OF_MEMORY, b""
        except Exception as error:
            reply = FAILED, type(error).__name__.encode()
        signal.alarm(0)
        send(channel, *reply)
        del payload, reply


def _die_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.5)
    os.kill(os.getpid(), signal.SIGTERM)
    time.sleep(LAST_WORDS_SECONDS)
    os.killpg(0, signal.SIGKILL)


def _main(descriptor: int, memory_mb: int) -> None:
    os.set_inheritable(descriptor, False)
    threading.Thread(target=_die_with, args=(os.getppid(),), daemon=True).start()
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # A core dump would hold the document.
    with suppress(ValueError):  # A lower limit is in force already.
        resource.setrlimit(resource.RLIMIT_DATA, (memory_mb * 2**20,) * 2)
    gc.set_threshold(100_000, 100)  # A large table is millions of objects with no cycles among them.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        _serve(socket.socket(fileno=descriptor))
    finally:
        os.killpg(0, signal.SIGKILL)  # Nothing here needs saving, and nothing that it started may outlive it.


if __name__ == "__main__":
    _main(*map(int, sys.argv[1:]))
