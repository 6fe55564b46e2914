"""A crowded network, as a proxy on loopback. Chromium's own throttling stalls at random."""

import asyncio
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

# About one packet. Connections take turns on the link in pieces of this size.
PACKET_BYTES = 1460
# A sleep overshoots by about a millisecond, so a sender may run this far ahead of the link, which then never idles.
BUFFER_SECONDS = 0.02


@dataclass
class Direction:
    """One direction of the link, which all connections share."""

    bits_per_second: float
    delay: float
    carried_bytes: int = 0
    free_at: float = 0.0

    async def carry(self, source: asyncio.StreamReader, sink: asyncio.StreamWriter) -> None:
        packets = asyncio.Queue[tuple[float, bytes]]()

        async def deliver() -> None:
            while True:
                due, packet = await packets.get()
                await asyncio.sleep(due - time.monotonic())
                if not packet or sink.is_closing():
                    return sink.close()
                sink.write(packet)

        delivery = asyncio.ensure_future(deliver())
        with suppress(ConnectionError):
            while not delivery.done() and (packet := await source.read(PACKET_BYTES)):
                self.carried_bytes += len(packet)
                self.free_at = max(self.free_at, time.monotonic()) + 8 * len(packet) / self.bits_per_second
                packets.put_nowait((self.free_at + self.delay, packet))
                await asyncio.sleep(self.free_at - BUFFER_SECONDS - time.monotonic())
        packets.put_nowait((0, b""))
        await delivery


@dataclass
class Link:
    down: Direction
    up: Direction
    address: str = ""
    listening: threading.Event = field(default_factory=threading.Event)
    closed: threading.Event = field(default_factory=threading.Event)

    async def serve(self, port: int) -> None:
        async def connect(from_browser: asyncio.StreamReader, to_browser: asyncio.StreamWriter) -> None:
            with suppress(asyncio.CancelledError):
                await asyncio.sleep(self.down.delay + self.up.delay)  # TCP's handshake takes a round trip.
                from_server, to_server = await asyncio.open_connection("127.0.0.1", port)
                await asyncio.gather(self.up.carry(from_browser, to_server), self.down.carry(from_server, to_browser))

        proxy = await asyncio.start_server(connect, "127.0.0.1", 0)
        self.address = f"http://127.0.0.1:{proxy.sockets[0].getsockname()[1]}"
        self.listening.set()
        await asyncio.to_thread(self.closed.wait)
        proxy.close()


@contextmanager
def slow_link(port: int, bits_per_second: float, round_trip: float) -> Iterator[Link]:
    """A way to the server on that port of loopback, with this speed in each direction. The round trip is in seconds."""
    link = Link(Direction(bits_per_second, round_trip / 2), Direction(bits_per_second, round_trip / 2))
    thread = threading.Thread(target=lambda: asyncio.run(link.serve(port)))
    thread.start()
    link.listening.wait()
    try:
        yield link
    finally:
        link.closed.set()
        thread.join()
