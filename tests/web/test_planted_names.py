"""No name, id or address of a person reaches anything public, whatever the organiser and the students do."""

import re

import pytest

from arena.config.paths import LeaguePaths
from arena.league import open_league
from arena.register import placing
from arena.register.neutral_names import NEUTRAL_NAMES
from arena.text import slug
from tests.commands import command, sdk_bot, write
from tests.register.helpers import Course, work
from tests.web.helpers import bearer, serving, upload

CLASS = """name,id,email
Zelda Quixby,s7710041,zq41@plantedmail.org
Yorick Vandrel,s7710042,yv42@plantedmail.org
Xanthe Wozzeck,s7710043,xw43@plantedmail.org
"""
NAMES = ["Zelda Quixby", "Yorick Vandrel", "Xanthe Wozzeck"]
PLANTED = re.compile(rb"(?i)zelda|quixby|yorick|vandrel|xanthe|wozzeck|umbrage|s77100|plantedmail|zq41|yv42|xw43")
# Its log and its traceback quote the name of its file.
FAULTY = sdk_bot("if len(turn.bids) == 1 and GAMES.pop(): raise ValueError(__file__)", before="GAMES = [1] + [0] * 999")


class Public:
    """All that the public can get of a league."""

    def __init__(self, course, client):
        self.course = course
        self.client = client
        self.addresses = {"/", "/status.json", "/standings.json", "/standings.csv", "/upload", "/starter/league.yaml"}
        self.addresses |= {f"/{page}.html" for page in ("start", "rules", "play", "replay", "playoff", "bench")}

    def publish(self):
        """Play and write everything, and remember each link that somebody may now have."""
        self.course.run()
        command("playoff", self.course.file, "--new")
        command("report", self.course.file)
        games = {tuple(sorted(game["bots"])): game_id for game_id, game in self.course.games().items()}
        self.addresses |= {f"/games/{game_id}.{kind}" for game_id in games.values() for kind in ("json", "js")}
        self.addresses |= {f"/bots/{slug(name)}.html" for pair in games for name in pair}
        self.addresses |= {f"/pairs/{slug(one)}.{slug(other)}.html" for one, other in games}
        self.addresses |= {f"/pairs/playoff-{number}-{place}.html" for number in (1, 2) for place in (1, 2)}

    def leaks(self):
        texts = self._files() | self._routes() | self._exports()
        return sorted(place for place, text in texts.items() if PLANTED.search(text))

    def _files(self):
        results = self.course.league.results
        files = [results / "table.md", results / "table.csv", *(results / "site").rglob("*")]
        files = [path for path in files if path.is_file() and path.suffix != ".whl"]
        return {str(path.relative_to(results)): path.name.encode() + path.read_bytes() for path in files}

    def _routes(self):
        answers = {}
        for address in self.addresses:
            answer = self.client.get(address, headers={"Accept": "text/html"})
            assert answer.status_code < 500
            answers[address] = str(answer.headers).encode() + answer.data
            if answer.status_code != 404:  # That an address leads anywhere says that its name is somebody's here.
                answers[address] += address.encode()
        return answers

    def _exports(self):
        commands = [["export"], ["table", "--cross"], ["table", "--format", "json"], ["history", "--format", "json"]]
        return {" ".join(words): command(words[0], self.course.file, *words[1:]).stdout_bytes for words in commands}


@pytest.fixture
def course(league):
    return Course(league)


@pytest.fixture
def public(course, open_client):
    return Public(course, open_client(course.league))


def name_bots_after_their_authors(course):
    """Leave the class as an earlier release would have."""
    with open_league(LeaguePaths(course.file)) as league, league.changing("upgrade") as change:
        for person in change.ledger.people():
            placing.rename(change, person.entry, person.name)


def test_no_command_makes_a_person_public(course, public):
    tokens = course.invite(CLASS)
    assert set(course.entries()) <= set(NEUTRAL_NAMES)
    assert upload(public.client, tokens["s7710041"], FAULTY, "Zelda Quixby.py").status_code == 200
    course.submit("yv42@plantedmail.org", 2)
    course.import_({"wozzeckxanthe_43_51_Xanthe.py": 3, "umbragedolores_44_52_bot.py": 4})
    public.publish()
    assert public.leaks() == []

    steps = [
        lambda: command("submit", write(course.inbox / "s7710042.py", work(5)), "--to", course.file),
        lambda: command("submit", write(course.inbox / "zeldas_idea_quixby.py", work(6)), "--to", course.file, "--add"),
        lambda: course.submit("guest@plantedmail.org", 7, "--add"),
        lambda: write(course.submitted / "Xanthe Wozzeck.py", work(8)),
        lambda: write(course.submitted / "for_yorick" / "bot.py", work(9)),
        lambda: course.import_({"Yorick Vandrel.py": 10, "Ulric Umbrage.py": 11}),
        lambda: course.sync(CLASS.replace("Zelda Quixby", "Zelda Quixby-Vandrel")),
        lambda: course.entrants("team", "s7710041", "s7710042"),
        lambda: course.entrants("team", "--undo", "s7710041"),
        lambda: course.entrants("drop", "s7710042"),
        lambda: course.entrants("erase", "s7710043", "--yes"),
    ]
    for number, step in enumerate(steps):
        step()
        assert public.leaks() == [], number
    public.publish()
    assert public.leaks() == []


def test_a_name_that_was_public_leaves_no_trace(course, public, open_client):
    tokens = course.invite(CLASS + "Wanda Umbrage,s7710044,wu44@plantedmail.org\n")
    name_bots_after_their_authors(course)
    for number, name in enumerate([*NAMES, "Wanda Umbrage"]):
        command("submit", write(course.inbox / "bot.py", f"{FAULTY}# {number}"), "--to", course.file, "--name", name)
    public.publish()
    assert {"/", "export", "table.md", "site/index.html", "/playoff.html"} <= set(public.leaks())
    games = len(course.games())

    course.entrants("rename", "s7710044", "s7710044")
    answer = open_client(course.league).post("/rename", data={"name": "Comet"}, headers=bearer(tokens["s7710044"]))
    assert answer.status_code == 200
    course.entrants("rename", "s7710041", "Glacier")
    course.entrants("drop", "s7710042")
    course.entrants("team", "s7710041", "s7710043")
    assert public.leaks() == []
    assert len(course.games()) == games
    public.publish()
    assert public.leaks() == []

    course.entrants("rename", "Glacier", "Fjord")
    assert public.client.get(f"/bots/{slug('Glacier')}.html").location.endswith(f"{slug('Fjord')}.html")
    course.entrants("drop", "--undo", "s7710042")
    assert "Yorick Vandrel" in course.entries()


def test_a_rename_rewrites_what_was_published_at_once(course, public):
    course.sync(CLASS)
    name_bots_after_their_authors(course)
    course.submit("Zelda Quixby", 1)
    public.publish()
    said = command("entrants", "rename", course.file, "s7710041", "Glacier").stderr
    assert "was written again" in said
    assert public.leaks() == []
    assert "was written again" not in command("entrants", "excuse", course.file, "Glacier").stderr


def test_a_students_rename_on_a_served_league_reaches_the_static_site_and_the_tables(course, public):
    token = course.invite(CLASS)["s7710041"]
    name_bots_after_their_authors(course)
    course.submit("Zelda Quixby", 1)
    public.publish()
    with serving(course.league) as server:
        server.wait_for(state="idle")
        server.text("rename", b"name=Glacier", **bearer(token))
        server.wait_for(state="idle")
    assert public.leaks() == []


def test_names_that_came_before_the_class_list_give_way_when_it_comes(course, public):
    course.submit("Quixby, Zelda", 1)
    course.import_({"yv42.py": 2, "Rusty.py": 3})
    write(course.submitted / "xanthe.py", work(4))
    public.publish()
    assert set(course.entries()) == {"Quixby, Zelda", "yv42", "Rusty", "xanthe"}

    course.sync(CLASS)
    assert public.leaks() == []
    assert "Rusty" in course.entries()
    assert course.playing_file(f"{course.bot_of('Zelda Quixby')}.py") == work(1)
    assert "Nothing to play" in course.run()

    covered = course.bot_of("xanthe")
    write(course.submitted / "xanthe.py", work(5))
    course.run()
    assert course.playing_file(f"{covered}.py") == work(5)
    course.entrants("erase", "Xanthe Wozzeck", "--yes")
    assert public.leaks() == []


def test_whoever_leaves_a_team_gets_no_name_of_their_own_back(course):
    course.sync("name,id,team\nZelda Quixby,1,Owls\nYorick Vandrel,2,Owls\nXanthe Wozzeck,3,Owls\n")
    course.entrants("team", "--undo", "2")
    assert course.bot_of("Yorick Vandrel") in NEUTRAL_NAMES

    course.entrants("rename", "2", "Yorick's")
    course.submit("1", 1)
    course.entrants("team", "2", "1")
    course.entrants("rename", "2", "Glacier")
    course.entrants("team", "--undo", "2")
    assert not PLANTED.search(" ".join(course.entries()).encode())


def test_a_large_class_gets_names_that_say_nothing_of_it(course):
    rows = [
        f"Ann {name.split()[1] if number < 20 else 'Lee'},{number}" for number, name in enumerate(NEUTRAL_NAMES[:1000])
    ]
    course.sync("\n".join(["name,id", *rows]))
    names = list(course.entries())
    assert len(names) == 1000 and set(names) <= set(NEUTRAL_NAMES)
    assert names != sorted(names)
    surnames = {name.split()[1] for name in NEUTRAL_NAMES[:20]}
    assert not any(name.split()[1] in surnames for name in names)


def test_a_neutral_name_stays_unless_it_turns_out_to_be_somebodys_or_the_list_gives_one(course):
    course.sync("name,id\nAnn Lee,1\nBo Chen,2\nCy Diaz,3\n")
    first, second, third = course.entries()
    course.sync(f"name,id,team\nAnn Smith,1,\nBo Chen,2,\nCy Diaz,3,Owls\n{second},4,\n")
    names = list(course.entries())
    assert (names[0], names[2]) == (first, "Owls")
    assert second not in names and third not in names


def test_the_queue_does_not_show_the_order_of_the_class(course, public):
    course.sync("name,id,bot\nAnn Lee,1,Zed\nBo Chen,2,Alpha\nCy Diaz,3,Mid\n")
    course.import_({"1.py": 1, "2.py": 2, "3.py": 3})
    assert [bot["name"] for bot in public.client.get("/status.json").json["bots"]] == ["Alpha", "Mid", "Zed"]
