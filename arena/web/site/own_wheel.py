"""A wheel of the Arena that is running, for entrants to install. It takes no network and no build backend."""

import hashlib
import importlib.metadata
import stat
import tempfile
import tomllib
import zipfile
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from packaging.markers import Marker
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from wheel.wheelfile import WheelFile

import arena
from arena.intake.bots import house_folder
from arena.lab.starters import STARTER_BOTS

# Named one by one: in a checkout their folder may also hold entrants' bots, and the organiser's own.
PUBLIC_HOUSE = (*(f"{name}.py" for name in STARTER_BOTS), "champion", "examples")

_PROJECT = "liars_dice_arena"
_PACKAGE = Path(arena.__file__).parent
_WHEEL = "Wheel-Version: 1.0\nGenerator: arena\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


class Wheel(NamedTuple):
    name: str
    data: bytes


class _Project(NamedTuple):
    fields: list[tuple[str, str]]  # of METADATA, without the version
    scripts: dict[str, str]
    licence: str


@cache
def own_wheel() -> Wheel:
    """The version ends in a hash of the rest, or an installer would keep other code of the same release."""
    code = dict(sorted(_code()))
    project = _installed_project() if house_folder().parent == _PACKAGE else _checkout_project()
    digest = hashlib.sha256(ascii(sorted(project.fields)).encode())
    for name, data in code.items():
        digest.update(f"{name}\0{len(data)}\0".encode() + data)
    version = f"{arena.__version__}+g{digest.hexdigest()[:8]}"
    fields = [("Metadata-Version", "2.4"), ("Version", version), ("License-File", "LICENSE"), *sorted(project.fields)]
    about = {
        "METADATA": "".join(f"{key}: {value}\n" for key, value in fields),
        "WHEEL": _WHEEL,
        "entry_points.txt": "[console_scripts]\n" + "".join(f"{a} = {b}\n" for a, b in project.scripts.items()),
        "licenses/LICENSE": project.licence,
    }
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, f"{_PROJECT}-{version}-py3-none-any.whl")
        with _TimelessWheelFile(file, "w") as wheel:
            for name, data in code.items():
                wheel.writestr(name, data)
            for name, text in about.items():
                wheel.writestr(f"{wheel.dist_info_path}/{name}", text)
        return Wheel(file.name, file.read_bytes())


class _TimelessWheelFile(WheelFile):
    """It leaves out the time and the system, so the same files give the same bytes."""

    def writestr(self, name: Any, data: Any, *_: Any) -> None:
        member = zipfile.ZipInfo(name)
        member.create_system, member.external_attr = 3, (stat.S_IFREG | 0o644) << 16  # 3 is Unix
        # The champion's tables are compressed already, and are nine tenths of the wheel.
        super().writestr(member, data, zipfile.ZIP_STORED if name.endswith((".npz", ".npy")) else zipfile.ZIP_DEFLATED)


def _code() -> Iterator[tuple[str, bytes]]:
    for path in _PACKAGE.iterdir():
        if path != house_folder():
            yield from _files(path, "arena")
    for name in PUBLIC_HOUSE:
        yield from _files(house_folder() / name, "arena/house")


def _files(path: Path, folder_in_wheel: str) -> Iterator[tuple[str, bytes]]:
    if path.name.startswith((".", "#", "__pycache__")) or path.name.endswith("~"):  # what editors and Python leave
        return
    if path.is_dir():
        for each in path.iterdir():
            yield from _files(each, f"{folder_in_wheel}/{path.name}")
    elif path.is_file():
        yield f"{folder_in_wheel}/{path.name}", path.read_bytes()


def _installed_project() -> _Project:
    installed = importlib.metadata.distribution(_PROJECT)
    keys = ("Name", "Summary", "License-Expression", "Requires-Python", "Provides-Extra")
    fields = [(key, value) for key in keys for value in installed.metadata.get_all(key, [])]
    fields += [_requires(each) for each in installed.requires or []]
    scripts = {each.name: each.value for each in installed.entry_points.select(group="console_scripts")}
    return _Project(fields, scripts, installed.read_text("licenses/LICENSE") or "")


def _checkout_project() -> _Project:
    """An editable install's own metadata is as old as the install, and may lack what the code needs now."""
    project = tomllib.loads((_PACKAGE.parent / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    fields = [
        ("Name", project["name"]),
        ("Summary", project["description"]),
        ("License-Expression", project["license"]),
        ("Requires-Python", project["requires-python"]),
        *map(_requires, project["dependencies"]),
    ]

    def needs_of(extra: str) -> Iterator[str]:
        """An extra may name others of this project. They are spelt out, as the build backend does."""
        for text in project["optional-dependencies"][extra]:
            if (requirement := Requirement(text)).name == project["name"]:
                yield from (each for other in requirement.extras for each in needs_of(other))
            else:
                yield text

    for extra in project["optional-dependencies"]:
        fields += [("Provides-Extra", extra), *(_requires(each, extra) for each in set(needs_of(extra)))]
    return _Project(fields, project["scripts"], (_PACKAGE.parent / "LICENSE").read_text(encoding="utf-8"))


def _requires(text: str, extra: str | None = None) -> tuple[str, str]:
    requirement = Requirement(text)
    requirement.name = canonicalize_name(requirement.name)
    if extra:
        also = f"({requirement.marker}) and " if requirement.marker else ""
        requirement.marker = Marker(f"{also}extra == '{extra}'")
    return "Requires-Dist", str(requirement)
