"""Fetching from a stand-in for the hub, in a process of its own, whose stderr is the user's."""

import os
import socket
import subprocess
import sys
from hashlib import sha1
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

PROGRAM = """
from opinion.embeddings import hub
hub.TIMEOUT = {timeout}
try:
    print(hub.Release("some/model", "a" * 40).file("weights").read_text())
except Exception as error:
    print(type(error).__name__)
"""


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.requests.append((self.path, self.headers))
        self.send_response(self.server.status)
        self.send_header("X-Repo-Commit", "a" * 40)
        self.send_header("X-HF-Warning", "unauthenticated; Please set a token.")
        self.send_header("ETag", sha1(self.path.encode()).hexdigest())
        self.send_header("Content-Length", "7")
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.wfile.write(b"numbers")


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.requests, server.status = [], 200
        Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


@pytest.fixture
def fetch(tmp_path):
    def fetch(listener, timeout=60, **variables):
        environment = {
            "HF_ENDPOINT": "http://{}:{}".format(*listener.getsockname()),
            "HF_HOME": str(tmp_path),
            "HF_HUB_CACHE": str(tmp_path / "hub"),
            "HF_HUB_OFFLINE": "0",
            "HF_TOKEN": "hf_invented",
            "no_proxy": "127.0.0.1",
        }
        done = subprocess.run(
            [sys.executable, "-c", PROGRAM.format(timeout=timeout)],
            capture_output=True,
            text=True,
            env=os.environ | environment | variables,
        )
        assert done.stderr == ""
        return done.stdout.strip()

    return fetch


def test_a_file_is_fetched_once_and_without_a_token(server, fetch):
    assert fetch(server.socket) == "numbers"
    assert not any("Authorization" in headers for _, headers in server.requests)
    server.requests.clear()
    assert fetch(server.socket) == "numbers"
    assert server.requests == []


def test_offline_mode_sends_nothing(server, fetch):
    assert fetch(server.socket, HF_HUB_OFFLINE="1") == "OfflineModeIsEnabled"
    assert server.requests == []


def test_a_hub_in_trouble_is_asked_once(server, fetch):
    server.status = 503
    assert fetch(server.socket) == "HfHubHTTPError"
    assert sum("some/model" in path for path, _ in server.requests) == 1


def test_a_refused_connection_is_not_retried(fetch):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        assert fetch(closed).startswith("Connect")


def test_a_server_that_never_answers_is_given_up(fetch):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        assert "Timeout" in fetch(silent, timeout=0.2)
