"""How large a bot may be, and what is never part of one."""

import re

MAX_BOT_BYTES = 50 << 20
MAX_BOT_FILES = 1000  # folders count too
MAX_BOT_DEPTH = 20
MAX_BOT_PATH = 800

# What is handed in may be larger than the bot, since a virtual environment and the like are left out of it.
MAX_HANDED_IN_BYTES = 500 << 20
MAX_HANDED_IN_FILES = 50_000
MAX_NESTED_ARCHIVES = 3
MAX_SECONDS_TO_LIST_A_TAR = 5  # of CPU time

# Adding to this would change the hash of a bot that holds such a file. See `gathering` for what can be added to.
_LEFT_OUT = re.compile(
    r"\.git|\.hg|\.svn|__pycache__|.*\.pyc|\.\w+_cache|\.ipynb_checkpoints"
    r"|\.DS_Store|\._.*|__MACOSX|Thumbs\.db|.*:Zone\.Identifier"  # from macOS and Windows
    r"|\..*\.sw[op]|\.#.*"  # from Vim and Emacs, while a file is open
)


def is_left_out(name: str) -> bool:
    """Say whether a name is that of a cache, a version-control folder, or the litter of a system or an editor."""
    return bool(_LEFT_OUT.fullmatch(name))
