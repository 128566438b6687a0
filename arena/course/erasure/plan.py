"""Works out what is left of the ledger when a person is erased. It goes by ids and keys, and searches no text."""

from collections.abc import Iterator
from dataclasses import dataclass

from msgspec.structs import replace

from arena.course.marks.feedback import Feedback, StoredFeedback
from arena.course.people.finding import gives_away
from arena.intake.bots import name_key
from arena.program import Program
from arena.register.attachments import REPORT_NOT_KEPT
from arena.register.ledger import facts
from arena.register.ledger.facts import Fact, HandIn
from arena.register.ledger.ledger import Ledger
from arena.register.ledger.people import Entry, Person
from arena.register.ledger.sharing import held_by
from arena.register.ledger.work import Terms
from arena.register.names import free_name, is_taken, keys_in_use
from arena.register.programs import named_after

# What stays of somebody who is erased says only where they were, and what their team had through them.
_KEPT_OF_A_PERSON = (facts.Placed, facts.Tied, facts.Extended, facts.Excused, facts.Dropped)


@dataclass(frozen=True)
class Trace:
    """An entry that the person is or was in."""

    entry: Entry
    is_shared: bool  # Then its work stays, as it is other people's too.
    names: list[str]  # those that must go
    neutral: str

    @property
    def loses_its_key(self) -> bool:
        return self.entry.key in self.names

    @property
    def new_name(self) -> str:
        return self.neutral if self.entry.name in self.names else self.entry.name

    def kept_as(self, program: Program) -> Program:
        """A lone file is named after its entry's key, and so changes with that."""
        return named_after(program, self.neutral)


class Erasure:
    def __init__(self, ledger: Ledger, terms: Terms, person: Person) -> None:
        self._ledger = ledger
        self._terms = terms
        self.person = person
        # A group's sender is also the other members'.
        self.selves = [alias for alias in person.selves if self._is_theirs_alone(alias)]
        self.ids = {alias.id for alias in self.selves}
        entries = dict.fromkeys(stay.entry for alias in self.selves for stay in alias.stays)
        self.traces = [self._trace(entry) for entry in entries]
        own = {hand_in.id: hand_in for alias in self.selves for hand_in in alias.hand_ins}
        shared = self._hand_ins_that_others_have()
        self.lost_hand_ins = own.keys() - shared
        self.shared_hand_ins = [hand_in for hand_in in own.values() if hand_in.id in shared]

    def facts_left(self, new_hashes: dict[tuple[int, str], str]) -> Iterator[Fact]:
        """Yield the facts that stay. `new_hashes` are those of a team's versions under a new key, by entry and hash."""
        traces = {trace.entry.id: trace for trace in self.traces}
        lost_names = {name_key(name): trace.neutral for trace in self.traces for name in trace.names}
        for fact in self._ledger.facts:
            if self._is_lost(fact):
                continue
            if isinstance(fact, facts.AboutAPerson) and fact.person in self.ids:
                fact = replace(fact, reason="")
            elif isinstance(fact, facts.OnTheList) and name_key(fact.bot or "") in lost_names:
                fact = replace(fact, bot=None)
            elif isinstance(fact, facts.SettingsChanged):
                fact = replace(fact, changes=tuple(_renamed_in(change, lost_names) for change in fact.changes))
            elif isinstance(fact, facts.Opened | facts.Renamed):
                trace = traces.get(fact.entry if isinstance(fact, facts.Renamed) else fact.id)
                if trace and fact.name in trace.names:
                    fact = replace(fact, name=trace.neutral)
            elif isinstance(fact, facts.Numbered) and fact.entry in traces and traces[fact.entry].loses_its_key:
                new_hash = new_hashes.get((fact.entry, fact.hash), fact.hash)
                fact = replace(fact, key=traces[fact.entry].neutral, hash=new_hash)
            yield fact

    def checks_that_quote_a_name(self) -> list[facts.Checked]:
        """A report quotes its bot's name, and that of its file."""
        entries = [trace.entry for trace in self.traces if trace.names]
        people = [stay.person for entry in entries for stay in entry.stays]
        hand_ins = {hand_in.id for person in people for alias in person.selves for hand_in in alias.hand_ins}
        hand_ins &= {
            attempt.hand_in.id for entry in entries for attempt in self._ledger.work(entry, self._terms).attempts
        }
        hand_ins |= {hand_in.id for hand_in in self.shared_hand_ins}
        return [check for hand_in in hand_ins for check in self._ledger.checks.get(hand_in, [])]

    def may_quote_a_name(self, fact: facts.FeedbackFiled | facts.FeedbackReleased) -> bool:
        """Whether feedback is for somebody whose own bot loses a name."""
        mates = {stay.person.id for trace in self.traces if trace.names for stay in trace.entry.stays}
        return fact.person in mates

    def cleaned(self, fact: facts.FeedbackFiled | facts.FeedbackReleased, feedback: StoredFeedback) -> StoredFeedback:
        """Take their comments and the check's report out of a team-mate's feedback. All else knows bots by ids."""
        if not isinstance(feedback, Feedback):
            return feedback
        shared = {person: text for person, text in feedback.comments_of_mates.items() if person not in self.ids}
        lost = set(feedback.comments_of_mates.values()) - set(shared.values())
        comments = [text for text in feedback.comments if text not in lost]
        feedback = replace(feedback, comments=comments, comments_of_mates=shared)
        if feedback.refusal and self.may_quote_a_name(fact):
            return replace(feedback, refusal=REPORT_NOT_KEPT)
        return feedback

    def programs_in(self, facts_left: list[Fact]) -> set[str]:
        """Give the hashes of the programs that the register still needs with these facts."""
        carriers = [fact for fact in facts_left if isinstance(fact, HandIn | facts.Checked) and fact.program]
        digests = {fact.digest for fact in carriers}
        own_entries = {trace.entry.id for trace in self.traces if not trace.is_shared}
        numbered = [fact for fact in facts_left if isinstance(fact, facts.Numbered) and fact.entry not in own_entries]
        versions = {fact.hash for fact in numbered if fact.digest in digests}
        return versions | {fact.program for fact in carriers if fact.program}

    def programs_lost(self) -> set[str]:
        """Give the hashes of the programs that the register may lose, though other bots may have played them."""
        lost = self.programs_in(self._ledger.facts) - self.programs_in(list(self.facts_left({})))
        under_a_lost_key = [trace.entry for trace in self.traces if trace.loses_its_key]
        return lost | {version.hash for entry in under_a_lost_key for version in entry.numbered}

    def _is_lost(self, fact: Fact) -> bool:
        if isinstance(fact, HandIn):
            return fact.id in self.lost_hand_ins
        if isinstance(fact, facts.Checked | facts.Dated):
            return fact.hand_in in self.lost_hand_ins
        if isinstance(fact, facts.FirstUse):
            return fact.person in self.ids
        if isinstance(fact, facts.AboutAPerson | facts.Commented | facts.FeedbackFiled) and fact.person in self.ids:
            return not isinstance(fact, _KEPT_OF_A_PERSON)
        return False

    def _is_theirs_alone(self, alias: Person) -> bool:
        return all(owner is self.person or owner.is_erased for owner in self._ledger.owners_of(alias.id))

    def _others_in(self, entry: Entry) -> list[Person]:
        owners = [owner for stay in entry.stays for owner in self._ledger.owners_of(stay.person.id)]
        return [owner for owner in owners if owner is not self.person and not owner.is_erased]

    def _trace(self, entry: Entry) -> Trace:
        is_shared = bool(self._others_in(entry))
        names = [name for name in (entry.name, entry.key, *entry.former_names) if name]
        if is_shared:
            names = [name for name in names if gives_away(name, self.person)]
        # It follows from the entry alone, so that a second try picks the same.
        own_names = {name_key(entry.name), name_key(entry.key or "")}
        keys = keys_in_use(self._ledger)
        neutral = free_name(
            f"Anonymous {entry.id}",
            lambda name: name_key(name) not in own_names and (is_taken(self._ledger, name) or name_key(name) in keys),
        )
        return Trace(entry, is_shared, [name for name in dict.fromkeys(names) if name != neutral], neutral)

    def _hand_ins_that_others_have(self) -> set[int]:
        """Find the work that a team-mate keeps, or that is one of a team's versions. Refused work is neither."""
        mates = {mate for trace in self.traces for mate in self._others_in(trace.entry)}
        own = [hand_in for alias in self.selves for hand_in in alias.hand_ins]
        kept = {hand_in.id for hand_in in own if not self.ids.issuperset(hand_in.senders)}
        for mate in mates:
            held = {deed.id for _, deed in held_by(mate)}
            work = self._ledger.work(mate.entry, self._terms)
            for attempt in work.attempts:
                is_a_version = work.version_with(attempt.digest) is not None
                if is_a_version or (attempt.hand_in.id in held and attempt.state != "refused"):
                    kept.add(attempt.hand_in.id)
        return kept


def _renamed_in(change: facts.SettingChange, neutral_names: dict[str, str]) -> facts.SettingChange:
    """Their bot may have been a baseline or the anchor. The change stays in the log, with the bot's neutral name."""
    if change.key == "anchor":
        old = neutral_names.get(name_key(change.old), change.old)
        new = neutral_names.get(name_key(change.new), change.new)
        return replace(change, old=old, new=new)
    kind, _, bot = change.key.partition(":")
    if kind != "beat" or bot not in neutral_names:
        return change
    neutral = neutral_names[bot]
    return replace(change, key=f"{kind}:{name_key(neutral)}", label=change.label.removesuffix(bot) + neutral)
