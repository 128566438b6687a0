"""One student types in three tabs on two machines, while saves are dropped, late, doubled and refused.

The pages are real, and so is the server's answer to each request. The test stands between them, and owns the clock.
The model knows nothing of writers or counts: a draft is its text, and the set of the edits that it takes account of.
"""

import io
import itertools
import random
import re
from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

import msgspec
import pytest

from arena.languages.python import Python
from arena.operations.entrant import own_work
from arena.register.drafts import Draft
from tests.web.helpers import bearer, listening

STEPS = 220
FATES = {
    "answered": 10,
    "answered late": 3,
    "answer dropped": 1,
    "arrives late": 1,
    "arrives twice": 2,
    "never arrives": 1,
    "refused": 1,
}
STARTER = Python().starter.read_text()

HOLD_REQUESTS = """
window.held = [];
window.fetch = (address, { body, signal }) => new Promise((resolve, reject) => {
  if (address.endsWith("status.json")) return;
  signal.onabort = () => reject(signal.reason);
  held.push({ address, body, resolve });
});
let told = 0;
window.view = () => document.getElementById("editor").shadowRoot.querySelector(".cm-content").cmTile.view;
window.look = async () => ({
  text: view().state.doc.toString(),
  state: document.getElementById("saved").dataset.state,
  words: document.getElementById("saved").textContent,
  asks: !document.getElementById("conflict").hidden,
  stored: Object.values(localStorage).join(),
  requests: await Promise.all(held.slice(told).map(async ({ address, body }) => (
    { number: told++, address, reason: body?.get("reason"), draft: await body?.get("draft").text() }
  ))),
});
"""


class Text(NamedTuple):
    text: str
    edits: frozenset = frozenset()
    last: int | None = None

    def covers(self, other):
        return other.last is None or other.last in self.edits


@dataclass(eq=False)
class Tab:
    machine: "Machine"
    page: object
    token: str
    mine: Text
    heard: Text
    letter: Text | None = None

    @property
    def state(self):
        if self.heard.covers(self.mine):
            return "saved"
        return "unsaved" if self.mine.covers(self.heard) or self.mine.text == self.heard.text else "conflict"

    def hold(self, letter):
        self.machine.outbox = [other for other in self.machine.outbox if other is not self.letter]
        self.letter = Text(*letter) if letter else None
        if letter:
            self.machine.outbox.append(self.letter)

    def hear(self, kept):
        self.heard = kept
        if self.state == "saved":
            self.mine = kept
            self.hold(None)
        elif not self.letter:
            self.hold(self.mine)


@dataclass
class Machine:
    context: object
    outbox: list
    in_front: Tab | None = None


class Request(NamedTuple):
    tab: Tab
    sent: dict
    mine: Text


class World:
    def __init__(self, client, site, machines, seed):
        self.client = client
        self.site = site
        self.machines = machines
        self.chance = random.Random(seed)
        self.token = client.invite("Ada")
        self.kept = Text(STARTER)
        self.tabs = []
        self.requests = []
        self.stragglers = []
        self.answers = []
        self.saves = []
        self.replaced = set()
        self.on_the_server = set()
        self.tab = None
        self.typed = set()
        self.numbers = itertools.count()
        self.seen = Counter()

    def open(self, machine):
        machine.context.clear_cookies()
        machine.context.add_cookies([{"name": "arena_token", "value": self.token, "url": self.site}])
        page = machine.context.new_page()
        page.goto(f"{self.site}bench.html")
        page.locator("#saved[data-state]").wait_for(state="attached")
        tab = Tab(machine, page, self.token, self.kept, self.kept)
        left = [letter for letter in reversed(machine.outbox) if not self.kept.covers(letter)]
        machine.outbox = left[:1]
        if left:
            tab.mine = tab.letter = left[0]
            self.seen["typing came back"] += 1
        self.tabs.append(tab)
        self.tab = tab
        self.check(tab)

    def check(self, tab):
        shown = tab.page.evaluate("look()")
        assert (shown["state"], shown["text"]) == (tab.state, tab.mine.text)
        assert shown["asks"] == (tab.state == "conflict")
        assert shown["words"] != "Saved" or tab.state == "saved"
        assert "typed" not in shown["stored"]
        self.requests += [Request(tab, sent, tab.mine) for sent in shown["requests"]]
        self.seen[tab.state] += 1

    def edit(self, tab, text, also=frozenset()):
        number = next(self.numbers)
        tab.mine = Text(text, tab.mine.edits | also | {number}, number)
        tab.hold(tab.mine)

    def click(self, tab, button):
        self.turn_to(tab)
        tab.page.evaluate("id => document.getElementById(id).click()", button)
        self.seen[button] += 1

    def turn_to(self, tab):
        """A moment passes, so that it is clear which of a machine's tabs wrote last."""
        if tab.machine.in_front is not tab:
            tab.machine.in_front = tab
            self.wait(tab.machine, 1)

    def wait(self, machine, milliseconds):
        machine.context.clock.fast_forward(milliseconds)
        for tab in self.tabs:
            if tab.machine is machine:
                self.check(tab)

    def type(self, tab):
        self.turn_to(tab)
        line = f"# typed {next(self.numbers)};\n"
        tab.page.evaluate("view().focus(); view().dispatch({ selection: { anchor: 0 } })")
        tab.page.keyboard.insert_text(line)
        self.typed.add(line.strip())
        self.edit(tab, line + tab.mine.text)

    def pause(self, tab):
        self.wait(tab.machine, self.chance.choice([800, 800, 3000, 9000]))

    def type_through_a_save(self, tab):
        """One save is overtaken by more typing, and a copy of it is still on its way."""
        self.type(tab)
        self.wait(tab.machine, 800)
        self.type(tab)
        if self.requests:
            self.stragglers.append(self.requests[-1])
            self.pass_on(self.requests.pop(), "answered")

    def open_starter(self, tab):
        self.click(tab, "open-starter")
        self.replaced.add(tab.mine.text)
        self.edit(tab, STARTER)

    def choose(self, tab):
        if tab.state != "conflict":
            return
        if self.chance.random() < 0.5:
            self.click(tab, "keep-mine")
            self.replaced.add(tab.heard.text)
            self.edit(tab, tab.mine.text, also=tab.heard.edits)
        else:
            self.click(tab, "take-theirs")
            self.replaced.add(tab.mine.text)
            tab.mine = tab.heard
            tab.hold(None)

    def focus(self, tab):
        tab.page.evaluate("dispatchEvent(new Event('focus'))")

    def reopen(self, tab):
        """The tab is closed without warning. What it has sent may still arrive."""
        self.tabs.remove(tab)
        tab.page.close()
        self.open(tab.machine)

    def serve(self, request):
        """Let the server have a request. Give its answer, and what the model says that the tab learns from it."""
        sent = request.sent
        headers = bearer(request.tab.token)
        if not sent["draft"]:
            response = self.client.get("/" + sent["address"], headers=headers)
        else:
            data = {"draft": (io.BytesIO(sent["draft"].encode()), "blob"), "reason": sent["reason"] or ""}
            response = self.client.post("/" + sent["address"], data=data, headers=headers)
        assert (response.status_code == 401) == (request.tab.token != self.token)
        if response.status_code == 401 or "earlier" in sent["address"]:
            return response, None
        if not sent["draft"]:
            return response, self.kept
        mine = request.mine
        draft = msgspec.json.decode(sent["draft"], type=Draft)
        for earlier_draft, earlier in self.saves:
            assert draft.has_grown_from(earlier_draft) == mine.covers(earlier)
        self.saves.append((draft, mine))
        if not self.kept.covers(mine) and (mine.covers(self.kept) or mine.text == self.kept.text):
            self.kept = mine._replace(edits=mine.edits | self.kept.edits)
        assert response.status_code == (200 if mine.text == self.kept.text else 409)
        return response, mine if response.status_code == 200 else self.kept

    def pass_on(self, request, fate):
        self.seen[fate] += 1
        if fate == "refused":
            self.answer(request, 503, {"message": "Out of order."}, None)
        elif fate == "arrives late":
            self.stragglers.append(request)
        elif fate != "never arrives":
            response, learnt = self.serve(request)
            self.check_the_server()
            answer = (request, response.status_code, response.json, learnt)
            if fate == "answered":
                self.answer(*answer)
            elif fate == "answered late":
                self.answers.append(answer)
            elif fate == "arrives twice":
                self.stragglers.append(request)

    def answer(self, request, status, body, learnt):
        tab = request.tab
        if tab not in self.tabs:
            return
        self.turn_to(tab)
        was_in_time = tab.page.evaluate(
            """([number, status, body]) => {
              const proof = JSON.parse(document.getElementById("start").textContent).proof;
              return new Promise((done) => {
                held[number].resolve({ status, json: async () => (done(true), { ...body, proof }) });
                Promise.resolve().then(() => {}).then(() => {}).then(() => done(false));
              });
            }""",
            [request.sent["number"], status, body],
        )
        if was_in_time and learnt:
            tab.hear(learnt)
        self.seen["heard" if was_in_time else "given up on"] += 1
        self.check(tab)

    def step(self):
        while self.requests and self.chance.random() < 0.6:
            request = self.requests.pop(self.chance.randrange(len(self.requests)))
            self.pass_on(request, self.chance.choices(list(FATES), list(FATES.values()))[0])
        if self.stragglers and self.chance.random() < 0.12:
            self.pass_on(self.stragglers.pop(0), "answered")
        if self.answers and self.chance.random() < 0.2:
            self.answer(*self.answers.pop(0))
        if self.chance.random() < 0.25:
            self.tab = self.chance.choice(self.tabs)
        tab = self.tab
        actions = [
            self.type,
            self.type_through_a_save,
            self.pause,
            self.choose,
            self.focus,
            self.open_starter,
            self.reopen,
        ]
        self.chance.choices(actions, [5, 3, 10, 6, 1, 1, 1])[0](tab)
        if tab in self.tabs:
            self.check(tab)

    def calm_down(self):
        """Each machine is opened once more with a server that works, and the student settles any conflict."""
        for tab in self.tabs:
            tab.page.close()
        self.tabs = []
        for machine in self.machines:
            self.open(machine)
            for _ in range(3):
                while self.requests:
                    self.pass_on(self.requests.pop(0), "answered")
                    self.wait(machine, 1)
                self.choose(self.tabs[-1])
                self.wait(machine, 1000)
            while self.requests:
                self.pass_on(self.requests.pop(0), "answered")
                self.wait(machine, 1)
            assert self.tabs[-1].state == "saved"
            assert self.tabs[-1].page.evaluate("localStorage.length") == 0

    def texts_on_the_server(self):
        person = self.client.live.owner_of(self.token).id
        with self.client.live.open() as league:
            current = own_work.own_draft(league, person)
            earlier = [old.draft.files[0].text for old in own_work.earlier_drafts(league, person)]
        assert (current.files[0].text if current else STARTER) == self.kept.text
        return {self.kept.text, *earlier}

    def check_the_server(self):
        """Typing that has once reached the server never leaves it."""
        lines = set(re.findall(r"# typed \d+;", "".join(self.texts_on_the_server())))
        assert lines >= self.on_the_server
        self.on_the_server = lines


@pytest.fixture
def machines(browser):
    problems = []
    contexts = [browser.new_context(reduced_motion="reduce") for _ in range(2)]
    for context in contexts:
        context.on("weberror", lambda error: problems.append(error.error))
        context.clock.install(time=0)
        context.clock.pause_at(1000)
        context.add_init_script(HOLD_REQUESTS)
    yield [Machine(context, []) for context in contexts]
    for context in contexts:
        context.close()
    assert not problems


def test_each_state_is_the_models_and_all_typing_reaches_the_server(client, machines, monkeypatch):
    monkeypatch.setattr("arena.register.drafts.MOST_EARLIER", STEPS)  # The bound has a test of its own.
    with listening(client) as site:
        world = World(client, site, machines, seed=1)
        for machine in machines[0], machines[0], machines[1]:
            world.open(machine)
        for step in range(STEPS):
            if step == STEPS - 30:
                world.token = client.invite("Ada")
            world.step()
        world.calm_down()
    assert world.on_the_server == world.typed
    assert world.replaced - {STARTER} <= world.texts_on_the_server()
    assert {"keep-mine", "take-theirs", "typing came back", "given up on", *FATES} <= set(world.seen)
