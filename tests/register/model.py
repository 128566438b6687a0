"""What a mark follows from, said plainly and with none of Arena's code. It knows only when things happened."""

from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from typing import NamedTuple

MINUTE = timedelta(minutes=1)


class HandIn(NamedTuple):
    time: datetime  # For work with no time of its own, this is when Arena got it.
    senders: frozenset[str]
    work: str  # stands for its bytes
    way: str  # "site", "hand", "folder", or a download: "dated", "canvas" or "plain"
    has_time: bool = True
    came_late: bool = False  # So said the site, Canvas or the teacher, at the time.

    @property
    def is_undated(self):
        """Whether it may be older than what Arena had before it."""
        return self.way in ("canvas", "plain")


class Choice(NamedTuple):
    time: datetime
    senders: frozenset[str]  # the team for which the teacher chose
    work: str | None  # None withdraws the bot.


class Standing(NamedTuple):
    plays: str | None
    days_late: int
    has_question: bool


def days_after(deadline, time):
    """A late day ends at the deadline's clock time, in its zone. Python adds days to a local time by the clock."""
    days = 0
    while time >= deadline + timedelta(days=days) + MINUTE:
        days += 1
    return days


@dataclass
class Model:
    deadline: datetime
    teams: list  # each a time, and every student's team from then on, in the order in which its people joined
    hand_ins: list = field(default_factory=list)
    choices: list = field(default_factory=list)
    passes: dict = field(default_factory=dict)  # for each hand-in that has been checked under today's conditions
    unread: set = field(default_factory=set)  # Nobody knows an upload's bytes before its first check.
    extensions: dict = field(default_factory=dict)
    excuses: dict = field(default_factory=dict)  # when each was given
    comments: dict = field(default_factory=dict)
    dropped: set = field(default_factory=set)

    def team(self, student, time=None):
        return [teams for since, teams in self.teams if time is None or since <= time][-1][student]

    def held_by(self, team, deeds):
        """Work is its sender's, and also theirs who were in the sender's team when it was handed in."""
        return [deed for deed in deeds if any(set(team) & set(self.team(who, deed.time)) for who in deed.senders)]

    def comments_for(self, student):
        team = self.team(student)
        return {text for mate, text in self.comments.items() if mate in team and mate not in self.dropped}

    def deadline_of(self, team):
        """A team shares its extensions, and none gives less time than the class has."""
        return max([self.deadline, *(time for student, time in self.extensions.items() if student in team)])

    def is_extended(self, team):
        return any(student in self.extensions for student in team)

    def days_late(self, team, hand_in):
        """Work that is late by an unknown time is one day late."""
        if any(hand_in.time <= time for student, time in self.excuses.items() if student in team):
            return 0
        days = days_after(self.deadline_of(team), hand_in.time)
        if hand_in.has_time:
            return days
        if hand_in.way == "canvas" and hand_in.came_late and not self.is_extended(team):
            return 1  # Canvas has a deadline of its own.
        return min(days, 1) if hand_in.came_late else 0

    def counts(self, team, hand_in, others):
        """A late upload counts once it is no longer late, and a copy into the folder only if its bytes are new."""
        if hand_in.way == "folder":
            return not any(one.work == hand_in.work and one.time < hand_in.time for one in others)
        return not (hand_in.way == "site" and hand_in.came_late and self.days_late(team, hand_in))

    def what_plays(self, team):
        """Give the deed that decides, and whether that is in doubt. What a newcomer brings gives way to the team's."""
        passed = [one for one in self.held_by(team, self.hand_ins) if self.passes.get(one)]
        choices = [choice for choice in self.choices if choice.work in (None, *(one.work for one in passed))]
        for student in team:
            own = self.held_by([student], passed)
            deeds = [one for one in own if self.counts(team, one, own)] + self.held_by([student], choices)
            if deeds:
                return latest_of(sorted(deeds, key=lambda deed: deed.time))
        return None, False

    def standing(self, team):
        """Say how a team stands if all its unchecked work is left aside."""
        decider, is_in_doubt = self.what_plays(team)
        if decider is None or decider.work is None:
            return Standing(None, 0, False)
        # The same bytes count from their earliest arrival.
        known = [one for one in self.held_by(team, self.hand_ins) if one not in self.unread]
        arrivals = [one for one in known if one.work == decider.work]
        first = min(arrivals, key=lambda one: one.time)
        vouched_for = [one for one in arrivals if one.has_time or one.way == "canvas"]
        days_late = self.days_late(team, first)
        if any(self.days_late(team, one) == 0 for one in vouched_for):
            days_late = 0
        may_be_timely = days_late > 0 and not first.has_time and self.is_extended(team)
        return Standing(decider.work, days_late, is_in_doubt or may_be_timely)

    def unchecked(self, team):
        return [one for one in self.held_by(team, self.hand_ins) if one not in self.passes]

    def must_ask(self, team):
        """Arena never guesses: there is a question if any check that is still due could change the mark."""
        standing = self.standing(team)
        futures = [
            replace(self, passes=self.passes | {one: True}, unread=self.unread - {one}) for one in self.unchecked(team)
        ]
        return standing.has_question or any(future.standing(team) != standing for future in futures)

    def may_ask(self, team):
        """Arena needn't foresee what unchecked work holds, but it doesn't ask about any that is surely out of date."""
        decider, _ = self.what_plays(team)
        unchecked = self.unchecked(team)
        is_firm = isinstance(decider, HandIn) and decider.way in ("site", "hand", "dated")
        if is_firm and self.held_by(team[:1], [decider]) and not self.standing(team).days_late:
            unchecked = [one for one in unchecked if one.time > decider.time]
        return self.must_ask(team) or bool(unchecked)


def latest_of(deeds):
    """The last hand-in or choice decides. But undated work may be older than it seems, and then there is a doubt."""
    decider = None
    is_in_doubt = False
    for position, deed in enumerate(deeds):
        if isinstance(deed, Choice) or not deed.is_undated:
            decider = deed
            is_in_doubt = False
            continue
        earlier = [one for one in deeds[:position] if isinstance(one, HandIn)]
        dated = {one.work for one in earlier if not one.is_undated}
        plays = decider.work if decider else None
        if deed.work == plays or deed.work in dated:
            continue  # The same bytes are the same version.
        may_be_an_old_download = deed.way == "plain" and any(one.work == deed.work for one in earlier)
        if plays in dated or may_be_an_old_download:
            is_in_doubt = plays is not None  # What the teacher has withdrawn stays so.
        else:
            decider = deed
            is_in_doubt = False
    return decider, is_in_doubt
