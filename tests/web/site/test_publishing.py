"""A report after a kill, and on a full disk."""

import errno
import os
import shutil

import pytest

from arena.web.site import publishing
from tests.commands import command, write
from tests.disk_trouble import contents, kills, on_a_full_disk

OLD = {".arena-site": "", "index.html": "old", "bots/stays.html": "old", "bots/gone.html": "old"}
NEW = {".arena-site": "", "index.html": "new", "bots/stays.html": "new", "bots/came.html": "new", "games/a.js": "new"}
MINE = {"CNAME": "mine", ".git/objects/a": "mine"}
IMPORTS = "from arena.web.site import publishing; from tests.web.site.test_publishing import publish"


def publish(site):
    with publishing.publishing(site) as new:
        lay_out(new, NEW)


def lay_out(folder, files):
    for name, text in files.items():
        write(folder / name, text)


def texts(site):
    return {name: data.decode() for name, data in contents(site, drafts=False).items() if isinstance(data, bytes)}


def sites_after_kills(home, before, *, linked=False, patch=""):
    """What each kill leaves. Each time, a retry must then give the new site, and leave nothing else anywhere."""
    site = home / "site"
    folder = home / "www" / "league" if linked else site

    def reset():
        shutil.rmtree(home)
        folder.parent.mkdir(parents=True)
        lay_out(folder, before)
        if linked:
            site.symlink_to("www/league")

    reset()
    publish(site)
    whole, seen = contents(home), []
    for _ in kills(f"{IMPORTS}; {patch}", f"publish(Path({str(site)!r}))", reset):
        seen.append(texts(folder))
        publish(site)
        assert contents(home) == whole
        assert site.is_symlink() == linked
    return seen


@pytest.mark.parametrize("linked", [False, True], ids=["a folder", "a symlink"])
@pytest.mark.parametrize(("old", "mine"), [(OLD, MINE), ({}, {})], ids=["again", "the first"])
def test_a_kill_at_any_step_leaves_the_old_site_or_the_new(tmp_path, old, mine, linked):
    seen = sites_after_kills(tmp_path, old | mine, linked=linked)
    before = seen.count(old | mine)
    assert before > 3
    assert seen[before:] == [NEW | mine] * (len(seen) - before) != []


@pytest.mark.parametrize("missing", ["_swap", "_can_move_in_from_beside"])
def test_where_folders_cannot_be_swapped_a_kill_loses_no_page(tmp_path, missing):
    seen = sites_after_kills(tmp_path, OLD | MINE, patch=f"publishing.{missing} = lambda *_: False")
    for site in seen:
        assert site.items() >= MINE.items()
        assert site.items() <= OLD.items() | NEW.items() | MINE.items()
        for version in OLD, NEW:  # No page that a page could link to is missing.
            if any(site.get(name) == version[name] for name in ("index.html", "bots/stays.html")):
                assert site.keys() >= version.keys()
    assert seen[-1] == NEW | MINE


def test_the_folder_stays_the_same_one_for_a_shell_inside_it(tmp_path, monkeypatch):
    lay_out(site := tmp_path / "site", OLD | MINE)
    (site / "latest").symlink_to("nowhere")
    site.chmod(0o750)
    monkeypatch.chdir(site)
    publish(site)
    assert site.samefile(".") and site.stat().st_mode & 0o777 == 0o750
    assert texts(site) == NEW | MINE and (site / "latest").is_symlink()


@pytest.mark.parametrize("code", [errno.EPERM, errno.ENOSPC])
def test_without_hard_links_the_site_is_new_unless_the_disk_is_full(tmp_path, monkeypatch, code):
    def refuse(*_):
        raise OSError(code, os.strerror(code))

    lay_out(site := tmp_path / "site", OLD | MINE)
    monkeypatch.setattr(os, "link", refuse)
    if code == errno.ENOSPC:
        with pytest.raises(OSError, match=r"^\[Errno 28\] No space left on device: '.*/site'$"):
            publish(site)
    else:
        publish(site)
    assert texts(site) == (OLD if code == errno.ENOSPC else NEW) | MINE
    assert list(tmp_path.iterdir()) == [site]


def test_report_on_a_full_disk_is_one_sentence_and_leaves_the_last_site(played, tmp_path):
    results = shutil.copytree(played.results, tmp_path / "results")
    write(results / "site" / "index.html", "the last site")
    before = contents(results / "site")
    message = on_a_full_disk("report", played.file, "--results", results, room=1000)
    assert message == f"Error: {results / 'site'}: File too large\n"
    assert contents(results / "site") == before
    assert not list(results.glob(".arena-draft-*"))
    command("report", played.file, "--results", results)
    assert contents(results / "site").keys() == before.keys()
