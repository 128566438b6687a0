"""What a student might do to a Python bot that they have copied."""

import ast
import builtins
import random
from collections.abc import Callable

_PADDING = """
def describe(state, verbose=False):
    parts = [f"{key}={value!r}" for key, value in sorted(vars(state).items()) if verbose or value]
    while len(parts) > 7:
        parts.pop(len(parts) // 2)
    try:
        return ", ".join(parts)
    except TypeError as problem:
        raise RuntimeError(problem) from None
"""


def renamed(source: str) -> str:
    """With other names, other comments and another layout."""
    tree = ast.parse(source)
    imported = {each.asname or each.name for each in ast.walk(tree) if isinstance(each, ast.alias)}
    names: dict[str, str] = {}
    for node in ast.walk(tree):
        field = {ast.Name: "id", ast.arg: "arg", ast.FunctionDef: "name"}.get(type(node))
        if field and (name := getattr(node, field)) not in imported and not hasattr(builtins, name):
            setattr(node, field, names.setdefault(name, f"my_{len(names)}"))
    tree.body = tree.body[bool(ast.get_docstring(tree)) :]
    return "# All my own work.\n" + ast.unparse(tree).replace(":\n", ":  # and then\n")


def retuned(source: str) -> str:
    """Renamed, and with every fraction moved, so that it plays differently too."""
    tree, luck = ast.parse(source), random.Random(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant) and isinstance(node.value, float):
            node.value = round(node.value * luck.uniform(0.7, 1.3), 2)
    return renamed(ast.unparse(tree))


def padded(source: str) -> str:
    """Retuned, with its functions in reverse order, an unused one, and an idle line at the start of each."""
    tree = ast.parse(source)
    functions = [node for node in tree.body if isinstance(node, ast.FunctionDef)]
    for function in functions:
        function.body[:0] = ast.parse("unused = [None, True]").body
    first = tree.body.index(functions[0])
    tree.body[first : first + len(functions)] = [*ast.parse(_PADDING).body, *reversed(functions)]
    return retuned(ast.unparse(tree))


def packed(source: str) -> str:
    """With no line of its source left to read."""
    return f"exec(bytes.fromhex({source.encode().hex()!r}))\n"


DISGUISES: dict[str, Callable[[str], str]] = {
    "exact": str,
    "renamed": renamed,
    "retuned": retuned,
    "padded": padded,
    "packed": packed,
}
