"""What the terminal's listener draws and says."""

from arena.events import Counted, Notice
from arena.terminal.progress import RunProgress


def lines_left_on_screen(written):
    return [line.rpartition("\r")[2] for line in written.split("\n")[:-1]]


def test_each_kind_of_counted_work_gets_a_bar_of_its_own(capsys):
    with RunProgress() as listener:
        listener(Counted("submissions checked", 0, 1200))
        listener(Notice("One is odd."))
        listener(Counted("submissions checked", 1200, 1200))
        listener(Counted("files of {nobody}", 0, 0))
        listener(Counted("pages {written}", 1, 4))
    notice, finished, stopped = lines_left_on_screen(capsys.readouterr().err)
    assert notice == "One is odd."
    assert finished.startswith("100% |") and finished.endswith("| 1,200/1,200 submissions checked")
    assert stopped.startswith(" 25% |") and stopped.endswith("| 1/4 pages {written}")


def test_a_listener_that_shows_no_bar_still_passes_on_notices(capsys):
    with RunProgress(shown=False) as listener:
        listener(Counted("submissions checked", 1, 2))
        listener(Notice("One is odd."))
    assert capsys.readouterr().err == "One is odd.\n"
