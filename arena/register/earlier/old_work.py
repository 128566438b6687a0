"""Writes an earlier release's versions and uploads as hand-ins."""

import contextlib
from datetime import datetime
from pathlib import Path

from msgspec.structs import replace

from arena.errors import ArenaError
from arena.intake.reading.snapshot import take_snapshot
from arena.program import Program
from arena.register.change import Change, now
from arena.register.earlier.records import Arrival, OldEntry, OldUpload, OldVersion
from arena.register.folder.contents import Seen, signature_of
from arena.register.folder.view import is_kept_whole
from arena.register.ledger import facts
from arena.register.ledger.facts import Checked, Chosen, HandIn, Numbered
from arena.register.ledger.lateness import happened
from arena.register.ledger.people import Entry, Person
from arena.register.ledger.sharing import held_by
from arena.register.programs import as_kept, digest_of, with_file_name
from arena.register.storage.files import SentFile
from arena.store.reader import Store


class OldPrograms:
    """Finds a version's files: in the results if it has played, and otherwise in the folder of submitted bots."""

    def __init__(self, submitted: Path, store: Store | None) -> None:
        self.submitted = submitted
        self._store = store

    def of(self, version: OldVersion) -> Program | None:
        if self._store and self._store.has_source(version.hash):
            return self._store.program(version.hash)
        return self.lying_at(version)

    def lying_at(self, version: OldVersion) -> Program | None:
        """Read the version's file or folder, unless its bytes have been changed by hand."""
        if version.place is None:
            return None
        with contextlib.suppress(ArenaError):
            program = take_snapshot(self.submitted / version.place)
            program = with_file_name(program, version.file_name) if version.file_name else program
            # A copy of the folder may have set every run bit.
            plain_files = tuple(replace(file, executable=False) for file in program.files)
            for candidate in program, replace(program, files=plain_files):
                if candidate.content_hash() == version.hash:
                    return candidate
        return None


class WorkWriter:
    def __init__(self, change: Change, people: dict[int, Person], programs: OldPrograms) -> None:
        self._change = change
        self._people = people
        self._programs = programs
        self.old_upload_ids: dict[int, int] = {}  # by hand-in. It is 0 for a version that had no upload.
        self.seen_in_folder: dict[str, Seen] = {}
        self.kept_whole: set[Path] = set()

    def add_work(self, old: OldEntry, entry: Entry) -> None:
        owners = tuple(self._people[person.id].id for person in old.people or old.past_members)
        if not owners:
            return
        kept = self._keep_versions(old, entry)
        uploads = _with_one_for_each_version(old)
        still_to_play = [upload for upload in uploads if _is_open(upload) and not upload.is_overtaken]
        hand_ins = [self._add_upload(upload, owners, kept) for upload in uploads if upload not in still_to_play]
        if hand_ins:
            moments = [happened(hand_in) for hand_in in hand_ins]
            moments += [moment for stay in entry.present for moment, _ in held_by(stay.person)]
            last_moment = max(moments)
            self._settle_what_plays(old, entry, owners, kept, last_moment)
        for upload in still_to_play:
            self._add_upload(upload, owners, kept)

        excused = [min(upload.arrival.time, now()) for upload in uploads if upload.arrival.is_excused]
        for owner in owners if excused else ():
            self._change.add(facts.Excused(time=max(excused), person=owner))
        for version in old.versions:
            if version.name:
                self._change.add(facts.VersionNamed(person=owners[0], digest=kept[version.hash][0], name=version.name))

    def _keep_versions(self, old: OldEntry, entry: Entry) -> dict[str, tuple[str, str | None]]:
        """Keep their files, and fix their numbers. Returns the digest and the kept program of each, by its hash."""
        files = self._change.register.files
        kept: dict[str, tuple[str, str | None]] = {}
        sizes = {}
        # Those releases could take the same bytes for two versions. The one that plays then has the bytes' own digest.
        for version in sorted(old.versions, key=lambda version: not version.is_playing):
            program = self._programs.of(version)
            if program is None:
                kept[version.hash] = version.hash, None
                continue
            files.keep_program(program)
            sizes[version.hash] = program.size
            digest = digest_of(program)
            self._note_place(version, program, digest)
            is_repeat = any(digest == known for known, _ in kept.values())
            kept[version.hash] = version.hash if is_repeat else digest, files.keep_program(as_kept(program, old.name))
        for version in old.versions:
            numbered = Numbered(
                entry=entry.id,
                number=version.number,
                digest=kept[version.hash][0],
                key=old.key or old.name,
                hash=version.hash,
                size=sizes.get(version.hash, 0),
            )
            self._change.add(numbered)
        return kept

    def _note_place(self, version: OldVersion, program: Program, digest: str) -> None:
        if version.place is None or not self._programs.lying_at(version):
            return
        path = self._programs.submitted / version.place
        if version.is_playing:
            self.seen_in_folder[path.name] = Seen(signature_of(path), digest)
        elif is_kept_whole(path, program) and path.is_dir() == program.is_folder:
            self.kept_whole.add(path)

    def _add_upload(
        self, upload: OldUpload, owners: tuple[int, ...], kept: dict[str, tuple[str, str | None]]
    ) -> HandIn:
        """All of the entry's people own it, since nothing says who was in the team then. Its sender comes first."""
        change = self._change
        sender = self._people[upload.person].id if upload.person in self._people else None
        hand_in = HandIn(
            time=min(upload.arrival.time, now()),
            senders=tuple(sorted(owners, key=lambda owner: owner != sender)),
            source=upload.source,
            arrived=upload.arrival.time,
            timing=upload.arrival.timing,
            address=upload.address,
            size=sum(len(file.data) for file in upload.files),
            is_empty=not upload.files and upload.verdict != "accepted",
        )
        files = [change.register.files.keep(SentFile.of(file.path, file.data)) for file in upload.files]
        hand_in = change.add_hand_in(hand_in, files, upload.sent_as)
        self.old_upload_ids[hand_in.id] = upload.id
        if upload.verdict == "accepted":
            digest, program = kept.get(upload.hash or "", (None, None))
            check = Checked(hand_in=hand_in.id, outcome="accepted", digest=digest, program=program)
        elif upload.verdict == "refused":
            check = Checked(hand_in=hand_in.id, outcome="refused", digest=upload.hash)
        elif upload.verdict == "unchecked":
            check = Checked(hand_in=hand_in.id, outcome="unchecked")
        else:
            return hand_in
        check = change.add(replace(check, time=hand_in.time))
        if upload.message:
            change.attach_report(check, upload.message, upload.details)
        return hand_in

    def _settle_what_plays(
        self,
        old: OldEntry,
        entry: Entry,
        owners: tuple[int, ...],
        kept: dict[str, tuple[str, str | None]],
        moment: datetime,
    ) -> None:
        """Those releases kept no record of `use` or `withdraw`, so a choice stands in wherever one shows."""
        playing = next((version for version in old.versions if version.is_playing), None)
        playing = playing or next((version for version in old.versions if version.number == old.comeback), None)
        digest = kept[playing.hash][0] if playing else None
        work = self._change.work(entry)
        follows_by_itself = (work.chosen.digest if work.chosen else None) == digest and not work.questions
        if not follows_by_itself or not entry.present:
            self._change.add(Chosen(time=moment, people=owners, digest=digest))


def _is_open(upload: OldUpload) -> bool:
    return upload.verdict in ("waiting", "unchecked")


def _with_one_for_each_version(old: OldEntry) -> list[OldUpload]:
    """List the uploads so that each version's first one arrived just as the version is recorded to have."""
    uploads = list(old.uploads)
    for version in old.versions:
        own = [upload for upload in old.uploads if upload.hash == version.hash and upload.verdict == "accepted"]
        if not own:
            own = [OldUpload("hand", version.arrival, "accepted", "", hash=version.hash)]
            later = (place for place, upload in enumerate(uploads) if upload.arrival.time > version.arrival.time)
            uploads.insert(next(later, len(uploads)), own[0])
        for upload in own:
            if upload is own[0] or upload.arrival.time <= version.arrival.time:
                upload.arrival = Arrival(*version.arrival)
    return uploads
