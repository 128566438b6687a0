"""An audit as JSON."""

import json
from typing import Any

from arena.audit.audit import Audit, Collusion
from arena.audit.collusion import Evidence
from arena.audit.copies import Copy


def audit_as_json(audit: Audit) -> str:
    """Write what an audit found as one JSON object."""
    found = audit.originality
    return json.dumps(
        {
            "copies": list(map(_copy_as_json, found.copies)),
            "followers": [{"bot": follower.bot, "follows": follower.follows} for follower in found.followers],
            "not_compared": found.too_few_answers,
            "collusion": list(map(_collusion_as_json, audit.collusion)),
        }
    )


def _copy_as_json(copy: Copy) -> dict[str, Any]:
    return {
        "bots": copy.bots,
        "same_source": copy.is_identical or copy.source is not None,
        "same_play": copy.is_same_play,
        "source": copy.source and copy.source._asdict(),
        "play": copy.play and copy.play._asdict(),
    }


def _collusion_as_json(collusion: Collusion) -> dict[str, Any]:
    cost = {**collusion.cost._asdict(), "dice": collusion.others_dice}
    return {"bots": collusion.bots, "evidence": list(map(_evidence_as_json, collusion.evidence)), "cost": cost}


def _evidence_as_json(evidence: Evidence) -> dict[str, Any]:
    shown = {name: getattr(evidence, name) for name in ("favour", "giver", "taker", "chances", "rate", "usual_rate")}
    return {**shown, "examples": [{"game": game, "round": number} for game, number in evidence.examples]}
