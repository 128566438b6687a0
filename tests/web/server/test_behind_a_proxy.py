"""The Caddyfile that ships and the nginx configuration in the manual, over HTTPS on loopback."""

import contextlib
import html
import os
import re
import socket
import subprocess
from urllib.parse import urlsplit

import pytest

from arena.web.server.connections import IDLE_SECONDS
from arena.web.site.own_wheel import own_wheel
from tests.commands import write
from tests.support import REPOSITORY, raw_bot, require_tool, wait_until
from tests.web.helpers import serving

AROUND = """
daemon off; master_process off; pid {0}/pid; error_log {0}/errors; events {{}}
http {{
    access_log off; client_body_temp_path {0}/body; proxy_temp_path {0}/proxy;
    fastcgi_temp_path {0}/other; uwsgi_temp_path {0}/other; scgi_temp_path {0}/other;
    {1}
}}
"""


def free_ports():
    with socket.create_server(("127.0.0.1", 0)) as one, socket.create_server(("127.0.0.1", 0)) as other:
        return one.getsockname()[1], other.getsockname()[1]


@contextlib.contextmanager
def caddy(folder, upstream, path):
    http_port, port = free_ports()
    settings = {
        "HOME": str(folder),  # where it keeps the authority that signs its certificate
        "SITE_HOST": "127.0.0.1",
        "SITE_PATH": f"{path}/",
        "CADDY_ADDRESS": "127.0.0.1",
        "CADDY_HTTP_PORT": str(http_port),
        "CADDY_HTTPS_PORT": str(port),
        "HTTPS_PORT": str(port),
        "ARENA_ADDRESS": urlsplit(upstream).netloc,
    }
    site = f"https://127.0.0.1:{port}{path}/"
    command = [require_tool("caddy"), "run", "--config", REPOSITORY / "Caddyfile"]
    with subprocess.Popen(command, env=settings) as process:
        try:
            wait_until(lambda: process.poll() is not None or curl(f"{site}status.json")[2] == "200")
            authority = folder / ".local/share/caddy/pki/authorities/local/root.crt"
            assert curl("--no-insecure", "--cacert", authority, f"{site}status.json")[2] == "200"
            assert curl(f"http://127.0.0.1:{http_port}{path}/status.json?a=b")[1] == f"{site}status.json?a=b"
            yield site
        finally:
            process.kill()


@contextlib.contextmanager
def nginx(folder, upstream, path):
    port, _ = free_ports()
    certificate = ["-subj", "/CN=localhost", "-keyout", folder / "privkey.pem", "-out", folder / "fullchain.pem"]
    subprocess.run(
        [require_tool("openssl"), "req", "-x509", "-newkey", "rsa:2048", "-nodes", *certificate],
        check=True,
        capture_output=True,
    )
    server = re.search(r"```nginx\n(.*?)```", (REPOSITORY / "docs/hosting/live-league.md").read_text(), re.DOTALL)[1]
    for documented, here in [
        ("443", f"127.0.0.1:{port}"),
        ("/etc/letsencrypt/live/dice.example.org", folder),
        ("http://127.0.0.1:8000/", upstream),
    ]:
        assert documented in server
        server = server.replace(documented, str(here))
    config = write(folder / "nginx.conf", AROUND.format(folder, server))
    with subprocess.Popen([require_tool("nginx"), "-p", folder, "-c", config]) as process:
        try:
            wait_until((folder / "pid").exists)
            yield f"https://127.0.0.1:{port}{path}/"
        finally:
            process.kill()


def curl(*arguments):
    """The body, the last address and the status."""
    command = [
        require_tool("curl"),
        "-skL",
        "--noproxy",
        "*",
        "-w",
        "\n%{url_effective}\n%{http_code}",
        *map(str, arguments),
    ]
    return subprocess.run(command, capture_output=True, text=True, timeout=120).stdout.rsplit("\n", 2)


@pytest.mark.parametrize(("proxy", "path"), [(caddy, ""), (caddy, "/spring"), (nginx, "/spring")])
def test_uploads_reports_and_the_cookie_work_and_too_much_is_refused_by_the_leagues_limit(
    league, tmp_path, proxy, path
):
    token = league.write(games=2).arena("invite", "Rusty").stdout.strip()
    bearer, jar = ["-H", f"Authorization: Bearer {token}"], ["-c", tmp_path / "jar", "-b", tmp_path / "jar"]
    bot = write(tmp_path / "bot.py", raw_bot() + ("#" * 999 + "\n") * 2000)  # over nginx's own default of 1 MB
    with serving(league) as server, proxy(tmp_path, server.address, path) as site:
        body, address, status = curl(
            *jar, "-F", f"token={token}", "-F", "scheme=https:", "-F", f"bot=@{bot}", f"{site}upload"
        )
        assert (status, "Your upload arrived" in body, address.startswith(f"{site}reports/")) == ("202", True, True)
        wait_until(lambda: "Rusty joined the league" in curl(address)[0])
        assert re.search(rf"\t{path}/?\tTRUE\t", (tmp_path / "jar").read_text())
        assert "Sign out" in curl(*jar, f"{site}upload")[0]
        assert curl(f"{site}static/live.js")[2] == "200"
        assert curl(site.removesuffix("/"))[1] == site

        for megabytes, through in (10.5, site), (12, site), (70, server.address):
            with (tmp_path / "large.py").open("wb") as large:
                large.truncate(int(megabytes * 2**20))
            body, _, status = curl(*bearer, "-F", f"bot=@{tmp_path / 'large.py'}", f"{through}upload")
            assert (status, "A bot can be at most 10 MB here." in body) == ("413", True), megabytes


def test_the_start_pages_lines_work_with_caddys_own_certificate(league, tmp_path):
    with serving(league.write(games=2)) as server, caddy(tmp_path, server.address, "") as site:
        assert "--insecure" not in server.text("start.html")
        linux = curl(f"{site}start.html")[0].partition('id="linux"')[2]
        blocks = re.findall(r'<pre data-step="\w+">(.*?)</pre>', linux, re.DOTALL)
        lines = html.unescape(re.sub("<.*?>", "", "\n".join(blocks))).splitlines()
        fetches = [line for line in lines if "$site" in line]
        assert len(fetches) == 4 and all(line.startswith("curl ") for line in fetches)
        script = "\n".join([f"site={site.rstrip('/')}", *fetches])
        said = subprocess.check_output(
            ["sh", "-ec", f"echo pass > mybot.py\n{script}"], cwd=tmp_path, env={"PATH": os.defpath}
        )
    wheel = own_wheel()
    assert f"python -m pip install ./{wheel.name}" in "\n".join(lines)
    assert (tmp_path / wheel.name).read_bytes() == wheel.data
    assert (tmp_path / "league.yaml").exists() and b"That token is not valid" in said


def test_the_upload_pages_line_works_with_caddys_own_certificate(league, tmp_path):
    with serving(league.write(games=2)) as server, caddy(tmp_path, server.address, "") as site:
        assert "--insecure" not in server.text("upload")
        line = re.search(r'<pre>(curl .*?)<span id="address">', curl(f"{site}upload")[0])[1]
        script = f"echo pass > mybot.py\n{html.unescape(line)}{site}upload"
        said = subprocess.check_output(["sh", "-ec", script], cwd=tmp_path, env={"PATH": os.defpath, "TOKEN": "wrong"})
    assert b"That token is not valid" in said


def test_caddy_lets_go_of_an_idle_connection_before_the_server_does():
    seconds = re.search(r"keepalive (\d+)s", (REPOSITORY / "Caddyfile").read_text())[1]
    assert int(seconds) < IDLE_SECONDS
