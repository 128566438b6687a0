"""Sums a running job's events up, for a page that shows how far it has come."""

from dataclasses import dataclass, field

from arena.events import BlockFinished, Counted, Event, Forecast, Notice, PlayStarted, Progressed


@dataclass
class Progress:
    """The job's thread writes it, and any thread may read it."""

    what: str = ""  # is being counted, as in "games played"
    done: int = 0
    total: int = 0
    seconds_left: float | None = None
    forecast: Forecast | None = None
    notices: list[Notice] = field(default_factory=list)
    _games_finished: int = 0

    def follow(self, event: Event) -> None:
        match event:
            case Notice():
                self.notices.append(event)
            case Counted():
                self.what = event.what
                self.done = event.done
                self.total = event.total
            case PlayStarted():
                self.what = "games played"
                self.done = self._games_finished
                self.total = self._games_finished + event.games
                self.seconds_left = None
                self.forecast = None
            case BlockFinished():
                self._games_finished += event.games
                self.done = max(self.done, self._games_finished)
            case Progressed():
                self.done = self._games_finished + event.games_in_play
                self.seconds_left = event.seconds_left
            case Forecast():
                self.forecast = event
