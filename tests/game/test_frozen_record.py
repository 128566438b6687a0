"""`Rules` and `Reveal` can't be changed, and a bot can use them as it uses a named tuple."""

import copy
import pickle

import pytest

from arena.sdk import PlacedBid, Reveal, Rules

REVEALED = (4, 2, [[1, 4], [2]], [PlacedBid(0, 3, 4)], "challenge", 1, 2, [0])
RECORDS = [
    (Rules(3, "halve", calza=True), (3, "halve", True)),
    (Reveal(*REVEALED, ones="plain", stated_counts=[0, 1]), REVEALED),
]


@pytest.mark.parametrize(("record", "items"), RECORDS)
def test_it_unpacks_and_indexes_like_its_tuple(record, items):
    assert (*record,) == items
    assert (len(record), record[0], record[-1], record[1:]) == (len(items), items[0], items[-1], items[1:])
    assert tuple(getattr(record, name) for name in record._fields) == items


@pytest.mark.parametrize("record", [record for record, _ in RECORDS])
def test_a_copy_keeps_what_it_does_not_unpack_to(record):
    for same in copy.copy(record), pickle.loads(pickle.dumps(record)), record._replace():
        assert vars(same) == vars(record) != vars(type(record)(*record))


def test_rules_are_compared_by_every_option_and_a_reveal_by_what_it_unpacks_to():
    assert Rules() == (5, "never", True) != Rules(calza=True) != Rules(palifico=True)
    assert Reveal(*REVEALED, ones="plain") == Reveal(*REVEALED) == REVEALED


@pytest.mark.parametrize("record", [record for record, _ in RECORDS])
def test_it_cannot_be_changed(record):
    with pytest.raises(AttributeError):
        record.ones = "lowest"
    with pytest.raises(AttributeError):
        del record.ones


@pytest.mark.parametrize(
    ("kind", "in_order", "by_name"),
    [(Rules, [], {"dise": 3}), (Rules, [3], {"dice": 3}), (Rules, range(9), {}), (Reveal, REVEALED[:-1], {})],
)
def test_an_unknown_repeated_or_missing_value_is_refused(kind, in_order, by_name):
    with pytest.raises(TypeError, match="takes one value for each of"):
        kind(*in_order, **by_name)


def test_rules_show_a_later_option_only_where_it_is_set():
    assert repr(Rules(3, foul="die", calza=False)) == "Rules(dice=3, ones='never', spot_on=True, foul='die')"


def test_a_reveal_works_out_the_counts_unless_they_are_stated():
    assert Reveal(*REVEALED).counts == [1, 1]
    assert Reveal(*REVEALED, stated_counts=[0, 1]).counts == [0, 1]
