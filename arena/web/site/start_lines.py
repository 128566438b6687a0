"""The lines that an entrant types on each system, from nothing to an uploaded bot."""

import shlex
from collections.abc import Callable
from typing import NamedTuple

import yaml

from arena.game.rules import RULE_KEYS, Rules
from arena.human.games import DEFAULT_RIVAL
from arena.schedule.schedule import Schedule
from arena.web.site.downloads import LEAGUE_FILE
from arena.web.site.handout import Handout
from arena.web.site.links import Links

# A page can't be told its own address: a proxy hides it, and a folder can be moved. start.js fills it in.
ADDRESS = "SITE_ADDRESS"
TOKEN = "YOUR_TOKEN"
_FOLDER = "~/dice"  # from the home folder, so that lines that are pasted a second time lead to the same place


class Lines(NamedTuple):
    install: dict[str, list[str]]  # by installer
    try_out: list[str]
    upload: list[str]
    come_back: list[str]


class System(NamedTuple):
    name: str
    terminal: str
    python: str
    curl: str
    set_site: str
    make_folder: str
    get_uv: str
    activate: str
    no_sandbox: str | None
    quote: Callable[[str], str]


def _quote_for_powershell(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


_LINUX = System(
    "Linux",
    "a terminal",
    python="python3",
    curl="curl",
    set_site=f"site='{ADDRESS}'",
    make_folder=f"mkdir -p {_FOLDER}",
    get_uv="curl -LsSf https://astral.sh/uv/install.sh | sh",
    activate="source .venv/bin/activate",
    no_sandbox=None,
    quote=shlex.quote,
)
SYSTEMS = (
    System(
        "Windows",
        "PowerShell",
        python="py",
        curl="curl.exe",  # Plain `curl` is another command in Windows PowerShell.
        set_site=f"$site = '{ADDRESS}'",
        make_folder=f"mkdir -Force {_FOLDER}",
        get_uv='powershell -ExecutionPolicy ByPass -c "irm https://astral.sh/uv/install.ps1 | iex"',
        activate=r'$env:Path = "$PWD\.venv\Scripts;$env:Path"',  # By default Windows refuses to run Activate.ps1.
        no_sandbox="$env:ARENA_NO_SANDBOX = '1'",
        quote=_quote_for_powershell,
    ),
    _LINUX._replace(name="macOS", terminal="Terminal", no_sandbox="export ARENA_NO_SANDBOX=1"),
    _LINUX,
)


def lines_for(system: System, handout: Handout, wheel_name: str) -> Lines:
    def address(file_name: str) -> str:
        return f'"$site/{Links(live=False).download(file_name)}"'

    enter = [system.activate, *filter(None, [system.no_sandbox])]
    curl = system.curl
    wheel = address(wheel_name)
    fetch_wheel = []
    if handout.has_own_certificate:
        # Only curl is told to accept it, so that the installers still check the certificates of everybody else.
        curl += " --insecure"
        fetch_wheel = [f"{curl} -fsS -o {wheel_name} {wheel}"]
        wheel = f"./{wheel_name}"
    wanted = " ".join([wheel, *map(system.quote, handout.schedule.packages_named)])
    installers = {
        "pip": (f"{system.python} -m venv .venv", "python -m pip"),
        # It replaces what the pip lines have left, if they failed on an old Python.
        "uv": ("uv venv --clear --python '>=3.11'", "uv pip"),
    }
    # The starter against itself would be a long and dull first duel.
    rival = next((each for each in handout.baselines.values() if each != "house:starter"), "house:random_bot")
    begin = [system.set_site, system.make_folder, f"cd {_FOLDER}"]
    return Lines(
        install={
            name: [*begin, make_venv, *enter, *fetch_wheel, f"{pip} install {wanted}"]
            for name, (make_venv, pip) in installers.items()
        },
        try_out=[
            f"{curl} -fsSO {address(LEAGUE_FILE)}",
            "arena new mybot.py",
            f"arena check mybot.py --for {LEAGUE_FILE}",
            f"arena duel mybot.py {rival} --for {LEAGUE_FILE}",
        ],
        upload=[f'{curl} -sS -H "Authorization: Bearer {TOKEN}" -F "bot=@mybot.py" "$site/upload"'],
        come_back=[system.set_site, f"cd {_FOLDER}", *enter],
    )


def play_line(schedule: Schedule) -> str:
    """Write the command that seats a person at a table like the league's. It is the same on every system."""
    rules = schedule.conditions.rules
    unusual = {key: getattr(rules, key) for key in RULE_KEYS if getattr(rules, key) != getattr(Rules(), key)}
    words = ["arena", "play"]
    if schedule.seats > 2:
        words += [DEFAULT_RIVAL] * (schedule.seats - 1)
    if unusual:
        words += ["--rules", yaml.safe_dump(unusual, default_flow_style=True, sort_keys=False, width=1000).strip()]
    return shlex.join(words)
