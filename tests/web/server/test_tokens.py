from concurrent.futures import ThreadPoolExecutor

import pytest

from arena.errors import ArenaError
from arena.web.server.tokens import Tokens


def test_invite_works_before_a_run_and_stores_only_a_private_hash(league):
    token = league.write().arena("invite", "Rusty").stdout.strip()
    file = league.results / "tokens.json"
    assert Tokens(league.results).owner(token) == "Rusty"
    assert token.removeprefix("arena_") not in file.read_text()
    assert file.stat().st_mode & 0o777 == 0o600


def test_inviting_again_replaces_only_that_token(league):
    tokens = Tokens(league.write().results)
    (old, _), (other, _) = tokens.issue("Rusty"), tokens.issue("Dusty")
    again = league.arena("invite", "rusty")
    assert "no longer works" in again.stderr
    assert [tokens.owner(each) for each in (old, other, again.stdout)] == [None, "Dusty", "rusty"]


@pytest.mark.parametrize(("name", "reason"), [("Threshold", "belongs to a bot"), ("../up", "can't name")])
def test_a_name_that_could_not_be_submitted_gets_no_token(league, name, reason):
    assert reason in league.write().arena("invite", name, status=2).stderr
    assert not league.results.exists()


def test_invitations_at_the_same_time_all_count(tmp_path):
    names = [f"bot{number}" for number in range(16)]
    with ThreadPoolExecutor(8) as pool:
        issued = list(pool.map(lambda name: Tokens(tmp_path).issue(name)[0], names))
    assert list(map(Tokens(tmp_path).owner, issued)) == names


@pytest.mark.parametrize(("content", "reason"), [("{oops", "damaged"), ('{"version": 2}', "newer Arena")])
def test_a_file_that_cannot_be_read_is_left_as_it_is(tmp_path, content, reason):
    (tmp_path / "tokens.json").write_text(content)
    with pytest.raises(ArenaError, match=reason):
        Tokens(tmp_path).issue("Rusty")
    assert (tmp_path / "tokens.json").read_text() == content
