"""compose.yaml as it ships, under podman, with a store of images and a network of its own."""

import csv
import json
import os
import shutil
import ssl
import subprocess

import pytest

from arena import languages
from tests.commands import write
from tests.support import REPOSITORY, raw_bot, require_tool, wait_until
from tests.systems.debian import CACHE, debian, needs_root, run

pytestmark = needs_root

BASE_IMAGE = "localhost/arena-test-base"
FILE = "tournaments/spring.yaml"
SITE = "https://localhost/spring/"
STORAGE = """
[storage]
driver = "overlay"
graphroot = "{cache}/images"
runroot = "/run/arena-test-systems"
"""
# None of this loosens a container. podman's usual ulimits are more than some machines can give.
SETTINGS = """
[containers]
default_ulimits = ["nofile=4096:4096", "nproc=4096:4096"]
[engine]
runtime = "runc"
cgroup_manager = "cgroupfs"
events_logger = "none"
tmp_dir = "/run/arena-test-systems/engine"
[network]
network_backend = "netavark"
network_config_dir = "{cache}/networks"
"""


def add_node_and_trust(root):
    """Makes Debian a stand-in for Node's own image, so that the check needs no image registry."""
    place = ["--prefix", root / "opt/node", "--relocate-prefix", "/opt/node", "--always-copy"]
    run(require_tool("micromamba"), "create", "--yes", *place, "--channel", "conda-forge", "nodejs=24")
    (root / "usr/local/bin/node").symlink_to("/opt/node/bin/node")
    # pip must trust what this machine trusts, in case its packages come through a proxy.
    shutil.copy(ssl.get_default_verify_paths().cafile or "/etc/ssl/certs/ca-certificates.crt", root / "etc/host.crt")
    write(root / "etc/pip.conf", "[global]\ncert = /etc/host.crt\n")


class Deployment:
    def __init__(self, folder, network):
        self.podman = require_tool("podman")
        self.compose_command = [require_tool("podman-compose"), "-p", "arena", "-f", REPOSITORY / "compose.yaml"]
        self.in_its_network = ["nsenter", f"--net={network}"]
        self.environment = os.environ | {
            "CONTAINERS_STORAGE_CONF": str(write(folder / "storage.conf", STORAGE.format(cache=CACHE))),
            "CONTAINERS_CONF": str(write(folder / "containers.conf", SETTINGS.format(cache=CACHE))),
            "BASE_IMAGE": BASE_IMAGE,
            "SITE_PATH": "/spring",
        }

    def build(self):
        if BASE_IMAGE not in run(self.podman, "images", env=self.environment):
            root = debian("trixie", "--variant=minbase", "trixie", finish=add_node_and_trust)
            path = "ENV PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"
            with subprocess.Popen(["tar", "-C", root, "-c", "."], stdout=subprocess.PIPE) as tar:
                run(self.podman, "import", "--change", path, "-", BASE_IMAGE, stdin=tar.stdout, env=self.environment)
        for target in "arena", "caddy":  # One by one, since podman-compose would hide a failure.
            options = ["--network=host", "--build-arg", f"BASE_IMAGE={BASE_IMAGE}", "--target", target]
            run(self.podman, "build", *options, "--tag", f"arena_{target}", REPOSITORY, env=self.environment)
        run(self.podman, "image", "prune", "--force", env=self.environment)

    def run(self, *command):
        return run(*self.in_its_network, *command, env=self.environment, timeout=600)

    def compose(self, *arguments):
        return self.run(*self.compose_command, *arguments)

    def start(self):
        self.compose("up", "--detach")
        wait_until(lambda: "games_planned" in self.curl(f"{SITE}status.json"), seconds=180)

    def inside(self, *command, service="arena"):
        return self.run(self.podman, "exec", f"arena_{service}_1", *command)

    def curl(self, *arguments):
        command = [*self.in_its_network, require_tool("curl"), "-sk", "--noproxy", "*", *arguments]
        return subprocess.run(command, capture_output=True, text=True, timeout=300).stdout

    def games(self):
        answer = self.curl(f"{SITE}standings.json")
        return {bot["name"]: bot["games"] for bot in json.loads(answer)["bots"]} if answer.startswith("{") else {}


@pytest.fixture(scope="module")
def deployment(tmp_path_factory):
    # Ports 80 and 443, and podman's firewall rules, are then the test's own.
    holder = ["unshare", "--net", "sh", "-c", f"{require_tool('ip')} link set lo up; echo ready; exec cat"]
    with subprocess.Popen(holder, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as network:
        assert network.stdout.readline() == b"ready\n"
        deployment = Deployment(tmp_path_factory.mktemp("podman"), f"/proc/{network.pid}/ns/net")
        deployment.build()
        try:
            deployment.start()
            yield deployment
        finally:
            for service in "arena", "caddy":
                subprocess.run([deployment.podman, "logs", f"arena_{service}_1"], env=deployment.environment)
            deployment.compose("down")
            deployment.run(deployment.podman, "volume", "prune", "--force")


@pytest.mark.parametrize("service", ["arena", "caddy"])
def test_it_runs_as_an_ordinary_user_with_no_capability_and_under_the_engines_seccomp_profile(deployment, service):
    status = deployment.inside("cat", "/proc/1/status", service=service)
    for line in "Uid:\t10001\t10001", "CapBnd:\t0000000000000000", "NoNewPrivs:\t1", "Seccomp:\t2":
        assert line in status


def test_doctor_passes_with_every_language(deployment):
    said = deployment.inside("arena", "doctor")
    assert "The sandbox works" in said
    for language in languages.ALL:
        if language.runtime or isinstance(language, languages.Compiled):
            assert f"ok        {language.name}: a trial bot runs" in said, said


def test_files_go_in_and_out_an_upload_plays_and_the_league_outlives_its_containers(deployment, tmp_path):
    def copy(source, destination):
        deployment.run(deployment.podman, "cp", source, destination)

    copy(f"arena_arena_1:/league/{FILE}", tmp_path)
    assert "house:starter" in (tmp_path / "spring.yaml").read_text()
    copy(write(tmp_path / "spring.yaml", "bots: [house:honest]\r\ngames: 20\r\n"), f"arena_arena_1:/league/{FILE}")
    copy(write(tmp_path / "class.csv", "id,name,bot\n1001,Ada,Rusty\n"), "arena_arena_1:/league/")
    deployment.inside("bash", "-c", f"arena invite {FILE} --roster class.csv > tokens.csv")
    copy("arena_arena_1:/league/tokens.csv", tmp_path)
    with (tmp_path / "tokens.csv").open(encoding="utf-8-sig") as tokens:
        bearer = ["-H", f"Authorization: Bearer {next(csv.DictReader(tokens))['token']}"]

    bot = write(tmp_path / "mine.py", raw_bot())
    assert "Rusty joined the league" in deployment.curl(*bearer, "-F", f"bot=@{bot}", f"{SITE}upload")
    wait_until(lambda: deployment.games() == {"Rusty": 20, "honest": 20}, seconds=180)
    played = deployment.curl(f"{SITE}standings.json")

    deployment.compose("down")
    assert deployment.run(deployment.podman, "ps", "--all", "--quiet") == ""
    deployment.start()
    assert json.loads(deployment.curl(f"{SITE}standings.json"))["bots"] == json.loads(played)["bots"]
    assert deployment.curl(*bearer, "-o", os.devnull, "-w", "%{http_code}", f"{SITE}faults") == "200"
    deployment.inside("arena", "verify", FILE)
    assert "Rusty" in deployment.inside("arena", "grades", FILE)
    assert deployment.curl("-w", "%{redirect_url}", "http://localhost/spring/") == SITE


def test_a_backup_comes_out_of_a_served_league_and_is_served_again_from_a_new_volume(deployment, tmp_path):
    def through_a_pipe(*arguments, **streams):
        """As `docker compose exec -T` does."""
        command = [deployment.podman, "exec", "--interactive", "arena_arena_1", "arena", *arguments]
        subprocess.run([*deployment.in_its_network, *command], env=deployment.environment, check=True, **streams)

    deployment.inside("bash", "-c", f"printf 'bots: [house:honest, house:threshold]\\ngames: 20\\n' > {FILE}")
    deployment.inside("bash", "-c", "printf 'id,name,bot\\n1001,Ada,Rusty\\n1002,Bo,Keeper\\n' > class.csv")
    invitations = csv.DictReader(deployment.inside("arena", "invite", FILE, "--roster", "class.csv").splitlines())
    token = next(row["token"] for row in invitations if row["bot"] == "Keeper")
    bearer = ["-H", f"Authorization: Bearer {token}"]
    bot = write(tmp_path / "mine.py", raw_bot())
    assert "Keeper joined the league" in deployment.curl(*bearer, "-F", f"bot=@{bot}", f"{SITE}upload")
    wait_until(lambda: "Keeper" in deployment.games() and '"idle"' in deployment.curl(f"{SITE}status.json"), 180)
    games = deployment.inside("arena", "export", FILE)
    grades = json.loads(deployment.inside("arena", "grades", FILE, "--format", "json"))["entrants"]
    with (tmp_path / "spring.zip").open("wb") as archive:
        through_a_pipe("backup", FILE, "-", stdout=archive)

    deployment.compose("down")
    deployment.run(deployment.podman, "volume", "prune", "--force")
    deployment.start()
    with (tmp_path / "spring.zip").open("rb") as archive, (tmp_path / "printed").open("wb") as printed:
        through_a_pipe("restore", "-", "restored", stdin=archive, stdout=printed)
    restored = (tmp_path / "printed").read_text().strip()
    assert restored == f"restored/{FILE}"
    assert deployment.inside("find", "restored", "!", "-user", "arena") == ""

    deployment.compose("down")
    deployment.environment["LEAGUE_FILE"] = restored
    try:
        deployment.start()
    finally:
        del deployment.environment["LEAGUE_FILE"]
    assert deployment.curl(*bearer, "-o", os.devnull, "-w", "%{http_code}", f"{SITE}faults") == "200"
    assert deployment.inside("arena", "export", restored) == games
    assert json.loads(deployment.inside("arena", "grades", restored, "--format", "json"))["entrants"] == grades
