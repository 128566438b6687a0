"""Small classes of the benchmark's invented students, some of whom learn their rivals."""

import pytest

from benchmarks.audit.collusion import Class, audit_class

SMALL = Class(bots=4, matches_per_bot=3, deals=110)


@pytest.mark.parametrize("pact", ["spare", "spare one way", "feed", "squeeze"])
def test_a_pact_is_found_and_nobody_else_is_flagged(pact):
    pacts, flagged = audit_class(SMALL._replace(seed=1, pacts=(pact,)))
    assert flagged == set(pacts) != set()


@pytest.mark.parametrize("seed", [1, 2])
def test_an_honest_class_has_no_flag(seed):
    assert audit_class(SMALL._replace(seed=seed)) == ({}, set())
