"""Real HTTP servers on the loopback interface, whose answers a test scripts."""

import json
import socket
import struct
import threading
import time
import zlib
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit


@dataclass
class Reply:
    body: object = b""
    status: int = 200
    headers: dict = field(default_factory=dict)
    delay: float = 0
    reset: bool = False
    ending: str = ""  # "close" or "reset": the body has no stated length, and the connection ends so


@dataclass
class Seen:
    target: str
    path: str
    params: dict
    headers: object
    time: float


def redirect(location):
    return Reply(status=302, headers={"Location": location})


def in_turn(*replies):
    """Each reply once, then the last one for ever."""
    left = list(replies)
    return lambda seen: left.pop(0) if len(left) > 1 else left[0]


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        parts = urlsplit(self.path)
        form = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        params = {name: values[0] for name, values in parse_qs(form or parts.query).items()}
        seen = Seen(self.path, parts.path, params, self.headers, time.monotonic())
        self.server.log.append(seen)
        reply = self.server.routes.get(parts.path, self.server.routes.get("*", Reply(status=404)))
        while callable(reply):
            reply = reply(seen)
        self._send(reply if isinstance(reply, Reply) else Reply(reply))

    do_POST = do_GET

    def _send(self, reply):
        self.server.stopping.wait(reply.delay)
        if reply.reset:
            self._reset()
            return
        body = json.dumps(reply.body) if isinstance(reply.body, dict | list) else reply.body
        body = body.encode() if isinstance(body, str) else body
        self.send_response(reply.status)
        framing = {"Connection": "close"} if reply.ending else {"Content-Length": len(body)}
        for name, value in {"Content-Type": "text/html", **framing, **reply.headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)
        if reply.ending == "reset":
            self._reset()

    def _reset(self):
        self.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        self.close_connection = True
        self.connection.close()  # The server would shut it down in order first.

    def log_message(self, *args):
        pass


class Site(ThreadingHTTPServer):
    """``routes`` maps a path, or ``*``, to a body, a Reply, or a function of the request that gives one."""

    request_queue_size = 256

    def __init__(self, routes=None, tls=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.routes = {"/robots.txt": Reply(status=404), **(routes or {})}
        self.log = []
        self.stopping = threading.Event()
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.url = f"http{'s' * bool(tls)}://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    @property
    def paths(self):
        return [seen.path for seen in self.log if seen.path != "/robots.txt"]

    def handle_error(self, request, client_address):
        """Clients hang up on purpose in these tests."""

    def stop(self):
        self.stopping.set()
        self.shutdown()
        self.server_close()


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def shop(name, phone="03-5550-0100", extra=""):
    """A shop's page with three facts."""
    facts = {"住所": "東京都架空区本町1-2-3", "電話番号": phone, "定休日": "水曜日"}
    rows = "".join(f"<tr><th>{label}</th><td>{value}</td></tr>" for label, value in facts.items())
    return f'<meta charset="utf-8"><title>{name}</title><h1>{name}</h1><table>{rows}</table>{extra}'


def searxng(find):
    """Routes of a SearXNG instance. ``find`` maps a query's text to all its URLs."""

    def answer(seen):
        return {"results": [{"url": url} for url in (find(seen.params["q"]) if seen.params["pageno"] == "1" else [])]}

    return {"/search": answer}


def gzip_of_a_gigabyte():
    """One stream, made by repeating a block that was flushed so as to stand alone."""
    packer = zlib.compressobj(wbits=31)
    first, block = (packer.compress(b" " * 2**20) + packer.flush(zlib.Z_FULL_FLUSH) for _ in range(2))
    return first + block * 1023
