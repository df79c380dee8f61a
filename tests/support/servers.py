"""Real server programs, started on loopback."""

import socket
import subprocess
import time

from loopback import free_port


class Server:
    """``command`` is a function of the port."""

    def __init__(self, command, folder, env=None):
        self.port = free_port()
        self._launch = lambda: subprocess.Popen(
            [str(word) for word in command(self.port)],
            cwd=folder,
            env=env,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        self.start()

    def start(self):
        self.process = self._launch()
        deadline = time.monotonic() + 60
        while True:
            with socket.socket() as probe:
                if not probe.connect_ex(("127.0.0.1", self.port)):
                    return
            assert self.process.poll() is None, "the server ended"
            assert time.monotonic() < deadline, "the server never listened"
            time.sleep(0.05)

    def stop(self):
        self.process.terminate()
        self.process.wait(30)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.stop()


def redis_server(folder):
    options = ["--bind", "127.0.0.1", "--requirepass", "sesame", "--appendonly", "yes", "--save", ""]
    server = Server(lambda port: ["redis-server", "--port", port, *options], folder)
    server.url = f"redis://:sesame@127.0.0.1:{server.port}/0"
    return server
