"""What connections can make the server hold. The server is in this process, and each test turns its loop."""

import contextlib
import datetime
import socket

import pytest

from arena.web.server import connections
from arena.web.server.connections import BoundedServer
from arena.web.server.pool import Bounds
from arena.web.server.upload_routes import ARRIVED

TOKEN = "arena_" + "a" * 40
WRONG_TOKEN = "arena_" + "b" * 40
LARGE_ANSWER = b"x" * (20 << 20)


class Site:
    def __init__(self, listener, **bounds):
        self.listener = listener
        self.server = BoundedServer(self.answer, listener, {TOKEN: 1}.get, Bounds(**bounds), 10)
        self.clients = []
        self.arrivals = []

    def answer(self, environment, start_response):
        self.arrivals.append(environment[ARRIVED])
        path = environment["PATH_INFO"]
        body = LARGE_ANSWER if path == "/large" else f"{path} got {len(environment['wsgi.input'].read())}.".encode()
        start_response("200 OK", [("Content-Length", str(len(body)))])
        return [body]

    def settle(self):
        for _ in range(5):
            self.server.turn(0)

    def connect(self, text):
        client = socket.create_connection(self.listener.getsockname())
        client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.clients.append(client)
        self.send(client, text)
        return client

    def send(self, client, text):
        for start in range(0, len(text), 8000):
            client.sendall(text[start : start + 8000].encode())
            self.settle()

    def begin_upload(self, length, header="X: y", start=""):
        return self.connect(f"POST /upload HTTP/1.1\r\n{header}\r\nContent-Length: {length}\r\n\r\n{start}")

    def turn_until(self, condition):
        for _ in range(3000):
            if condition():
                return
            self.server.turn(0.01)
        pytest.fail("The server never got there.")

    def read_until(self, client, wanted):
        received = bytearray()

        def has_come():
            with contextlib.suppress(BlockingIOError):
                received.extend(client.recv(1 << 20, socket.MSG_DONTWAIT))
            return wanted.encode() in received

        self.turn_until(has_come)
        return received.decode()

    def holds(self, client):
        return client.getsockname() in [channel.addr for channel in self.server.pool.usage]

    def close(self):
        for client in self.clients:
            client.close()
        self.turn_until(lambda: not self.server.pool.usage)
        self.server.close()


@pytest.fixture
def open_site():
    with contextlib.ExitStack() as stack:

        def open_site(**bounds):
            listener = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
            return stack.enter_context(contextlib.closing(Site(listener, **bounds)))

        yield open_site


@pytest.mark.parametrize("header", [f"Authorization: Bearer {TOKEN}", f"Cookie: arena_token_12={TOKEN}"])
def test_a_slow_upload_with_a_token_outlasts_any_number_without(open_site, header):
    site = open_site(connections=10)
    entrant = site.begin_upload(4, header)
    pretender = site.begin_upload(4, f"Authorization: Bearer {WRONG_TOKEN}")
    for _ in range(40):
        site.begin_upload(1000)
    assert len(site.server.pool.usage) == 10 and not site.holds(pretender)
    before_the_last_byte = datetime.datetime.now(datetime.UTC)
    site.send(entrant, "abcd")
    site.read_until(entrant, "/upload got 4.")
    assert site.arrivals[0] >= before_the_last_byte
    site.read_until(site.connect("GET /page HTTP/1.1\r\n\r\n"), "/page got 0.")


def test_a_token_counts_in_the_body_even_if_it_comes_in_two_parts(open_site):
    site = open_site(connections=5)
    entrant = site.begin_upload(50, start=TOKEN[:20])
    site.send(entrant, TOKEN[20:])
    for _ in range(20):
        site.begin_upload(1000)
    site.send(entrant, "abcd")
    site.read_until(entrant, "/upload got 50.")


def test_one_token_protects_only_its_share_and_only_its_own_request(open_site):
    site = open_site(connections=10, requests_of_a_person=2)
    finished = site.begin_upload(0, f"X: {TOKEN}")
    site.read_until(finished, "got 0.")
    site.turn_until(lambda: all(usage.person is None for usage in site.server.pool.usage.values()))
    own = [site.begin_upload(1000, f"X: {TOKEN}") for _ in range(6)]
    for _ in range(60):
        site.begin_upload(1000)
    assert [site.holds(client) for client in [finished, *own]] == [False, True, True, False, False, False, False]


def test_bodies_are_bounded_for_visitors_and_for_each_person(open_site):
    site = open_site(bytes_of_visitors=100_000, bytes_of_a_person=200_000)
    small = site.begin_upload(2)
    entrant = site.begin_upload(900_000, f"X: {TOKEN}", "x" * 150_000)
    visitors = [site.begin_upload(900_000, start="x" * 40_000) for _ in range(5)]
    assert sum(map(site.holds, visitors)) == 2 and site.holds(small) and site.holds(entrant)
    with contextlib.suppress(ConnectionError):
        site.send(entrant, "x" * 60_000)
    assert not site.holds(entrant)


def test_those_who_ask_again_and_never_read_hold_no_thread_and_are_closed(open_site, monkeypatch):
    site = open_site()
    deaf = [site.connect("GET /large HTTP/1.1\r\n\r\n" * 4) for _ in range(9)]
    site.read_until(site.connect("GET /page HTTP/1.1\r\n\r\n"), "/page got 0.")
    site.turn_until(lambda: not any(usage.is_being_answered for usage in site.server.pool.usage.values()))
    assert len(site.arrivals) == len(deaf) + 1
    monkeypatch.setattr(connections, "IDLE_SECONDS", 0)
    site.turn_until(lambda: not site.server.pool.usage)


def test_requests_sent_together_are_all_answered_in_order(open_site):
    site = open_site()
    post = "POST /two HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n2\r\nab\r\n0\r\n\r\n"
    client = site.connect(f"GET /one HTTP/1.1\r\n\r\n\r\n\r\n{post}GET /three HTTP/1.1\r\n\r\n")
    answers = site.read_until(client, "/three got 0.")
    assert answers.index("/one got 0.") < answers.index("/two got 2.")


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("GET / HTTP/1.1\r\n" + "A: b\r\n" * 200 + "\r\n", "400"),
        ("GET /" + "a" * 17_000, "431"),
        ("POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n" + "1" * 17_000, "400"),
        ("POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n" + "a" * 17_000, "400"),
    ],
    ids=["headers", "address", "chunk size", "trailer"],
)
def test_the_parts_of_a_request_that_stay_in_memory_are_bounded(open_site, text, status):
    site = open_site()
    site.read_until(site.connect(text), f" {status} ")
    assert not site.arrivals
