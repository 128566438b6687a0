"""What the site's tests share: a real server, and a way to upload."""

import contextlib
import io
import json
import subprocess
import threading
import urllib.request

from werkzeug.datastructures import FileStorage
from werkzeug.serving import make_server
from werkzeug.test import encode_multipart

from arena.jobs.runner import in_this_process
from arena.web.server.upload_routes import ARRIVED
from tests.support import ARENA, wait_until

MARKUP_NAME = "<img src=x onerror=alert(1)>"
_DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


class Server:
    def __init__(self, process, log_file):
        self.process = process
        self.log_file = log_file
        announcement = process.stdout.readline()
        assert announcement.startswith("Serving at "), log_file.read_text()
        self.address = announcement.split()[-1]

    def get(self, path):
        return json.loads(self.text(path, Accept="application/json"))

    def text(self, path, body=None, **headers):
        with _DIRECT.open(urllib.request.Request(self.address + path, body, headers), timeout=60) as response:
            return response.read().decode()

    def send(self, path, token, source, **fields):
        """Post a bot, and return its receipt without waiting for the outcome."""
        boundary, body = encode_multipart({"bot": FileStorage(io.BytesIO(source.encode()), "mine.py"), **fields})
        headers = {"Content-Type": f'multipart/form-data; boundary="{boundary}"', "Prefer": "respond-async"}
        return json.loads(self.text(path, body, Accept="application/json", **headers, **bearer(token)))

    def wait_for(self, **wanted):
        wait_until(lambda: wanted.items() <= self.get("status.json").items())

    def table(self):
        return {row["name"]: row for row in self.get("standings.json")["bots"]}


@contextlib.contextmanager
def serving(league, *options, arena=ARENA):
    log_file = league.root / "serve.log"
    command = [*arena, "serve", str(league.file), "--port", "0", *map(str, options)]
    with log_file.open("w") as log, subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log, text=True) as process:
        try:
            yield Server(process, log_file)
        finally:
            process.kill()
    assert "Traceback" not in log_file.read_text()


def after_a_moment(page):
    """Put a page's clock forward, so that the next press isn't taken for half of a double one."""
    page.clock.fast_forward(600)
    return page


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


def upload(client, token, source, file_name="mine.py", at=None, **headers):
    """Through Flask's test client. `at` is when the server is to have got it."""
    data = {"bot": (io.BytesIO(source.encode()), file_name)}
    headers = (bearer(token) if token else {}) | headers
    return client.post("/upload", data=data, headers=headers, environ_base={ARRIVED: at} if at else {})


def do_jobs_in_this_process(client):
    """Let an `open_client`'s checks see what the test has patched."""
    client.live.jobs.runner.place = in_this_process(client.live.paths)


@contextlib.contextmanager
def listening(client):
    """The address, for a browser, of the site of an `open_client`. It starts at once, and plays nothing."""
    server = make_server("127.0.0.1", 0, client.application, threaded=True)
    threading.Thread(target=server.serve_forever, args=[0.01]).start()
    try:
        yield f"http://127.0.0.1:{server.port}/"
    finally:
        server.shutdown()
