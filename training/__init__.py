"""Makes the champion's data. Run `python -m training`."""

import sys
from pathlib import Path

# The champion's modules import each other by their bare names, as they do in the sandbox.
CHAMPION = Path(__file__).resolve().parent.parent / "bots" / "champion"
sys.path.insert(0, str(CHAMPION))
