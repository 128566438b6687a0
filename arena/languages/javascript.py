import os
import re
from pathlib import PurePosixPath

from arena.languages.language import Interpreted, from_debian
from arena.languages.places import Place, first_place
from arena.languages.source import suffix_of, text_of
from arena.program import File, Program

_IMPORT = re.compile(r"""\b(?:require|from|import)[ (]{0,3}["'](\.[^"'\n]{1,200})["']""")
_PLAY = r"\bfunction play\b|\b(?:const|let|var) play\b"
_WRITES_JSON = r"\bJSON\.stringify\((?!\{ ?.?ready)"
_SUFFIXES_OF_CODE = (".js", ".mjs", ".cjs", ".ts", ".mts", ".cts")
_MISTAKES_BY_ANSWER = {
    "undefined": 'It returned nothing. Every path through play must return a move, such as { action: "challenge" }.',
    "null": 'It returned null. Every path through play must return a move, such as { action: "challenge" }.',
    "{}": "It returned an empty object or a promise. If play is async, its caller must await it.",
}


class JavaScript(Interpreted):
    name = "JavaScript"
    suffixes: tuple[str, ...] = (".js", ".mjs", ".cjs")
    runtime = "node"
    trial = "console.log('ok'); process.stdin.resume();\n"
    how_to_install = {"node": from_debian("nodejs")}
    reserved_mb = 512  # Node 24 maps this much for compiled code.
    must_flush = False
    trace_signal = "SIGINT"

    def claims(self, file: File) -> bool:
        return suffix_of(file) in self.suffixes

    def environment(self, memory_mb: int) -> dict[str, str]:
        return {"OPENSSL_CONF": os.devnull}  # conda's node would stop at its own, which it can't read

    def talks_to_the_referee(self, file: File) -> bool:
        return bool(re.search(r"\bstdin\b|readFileSync\(0", text_of(file)))

    def imported_names(self, file: File) -> set[str]:
        return {PurePosixPath(path).stem for path in _IMPORT.findall(text_of(file))}

    def traced_command(self, command: tuple[str, ...]) -> tuple[str, ...]:
        return command[0], "--trace-sigint", *command[1:]

    def known_mistake(self, log: str, answer: str, source: Program) -> tuple[Place, str] | None:
        words = _MISTAKES_BY_ANSWER.get(answer)
        if not words:
            return None
        place = first_place(_PLAY, source, _SUFFIXES_OF_CODE) or first_place(_WRITES_JSON, source, _SUFFIXES_OF_CODE)
        return (place, words) if place else None


LANGUAGES = [JavaScript()]
