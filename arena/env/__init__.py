"""Liar's Dice for reinforcement learning. The names in `__all__` are public: see docs/reference/environments.md.

Each is loaded when it is first used: only `env` and `SoloEnv` need the extra, and a bot in the sandbox gets just
`observe`, `action_mask` and `move_of`.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from arena.env.aec import env
    from arena.env.batch import BatchEnv
    from arena.env.encoding import action_mask, move_of, observe
    from arena.env.solo import SoloEnv

__all__ = ["BatchEnv", "SoloEnv", "action_mask", "env", "move_of", "observe"]

_FOR_TRAINING = {"BatchEnv": "batch", "SoloEnv": "solo", "env": "aec"}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module '{__name__}' has no attribute '{name}'")
    try:
        module = importlib.import_module(f"{__name__}.{_FOR_TRAINING.get(name, 'encoding')}")
    except PermissionError as error:
        raise ImportError(
            f"{name} can't be loaded. A bot can import only observe, action_mask and move_of from {__name__}"
        ) from error
    except ModuleNotFoundError as error:
        if error.name not in ("gymnasium", "pettingzoo"):
            raise
        from arena.text import install_line  # A bot imports this package, and can't import that module.

        advice = f"{__name__}.{name} needs {error.name}: {install_line('liars-dice-arena[env]')}"
        raise ModuleNotFoundError(advice, name=error.name) from None
    return getattr(module, name)
