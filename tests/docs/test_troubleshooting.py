"""Each message that the troubleshooting page quotes is one that Arena still gives."""

import ast
import re

from tests.support import REPOSITORY

VARIES = "…"


def quoted_messages():
    page = (REPOSITORY / "docs/troubleshooting.md").read_text()
    first_cells = re.findall(r"^\| (.*?) \|", page, re.MULTILINE)
    return [message for cell in first_cells for message in re.findall(r'"([^"]+)"', cell)]


def messages_in(source):
    """Give a module's strings, with a mark where a value is filled in. Docstrings and comments are no messages."""
    nodes = list(ast.walk(ast.parse(source)))
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
    for node in nodes:
        if isinstance(node, ast.JoinedStr):
            yield "".join(part.value if isinstance(part, ast.Constant) else VARIES for part in node.values)
        elif isinstance(node, ast.Constant) and isinstance(node.value, str) and node not in docstrings:
            yield re.sub(r"\{\w*\}|%[sd]", VARIES, node.value)


def is_given(message, sources):
    """Say whether the code holds the message. Parsing is slow, so only files with all its words are parsed."""
    words = re.findall(r"\w+", message)
    for file, source in sources.items():
        if all(word in source for word in words):
            texts = messages_in(source) if file.suffix == ".py" else [source]
            if any(message in text for text in texts):
                return True
    return False


def test_each_quoted_message_is_in_the_source():
    files = [*REPOSITORY.glob("arena/**/*.py"), REPOSITORY / "arena/web/site/static/live.js"]
    sources = {file: file.read_text() for file in files}
    quoted = quoted_messages()
    assert quoted
    assert [message for message in quoted if not is_given(message, sources)] == []
