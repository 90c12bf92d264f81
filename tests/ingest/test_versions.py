from itertools import pairwise

import pytest

from ingest.versions import affects, parse_version


def test_versions_are_ordered_as_people_order_them():
    written = [
        "igc-1.0.11702.1",
        "v2.7.6",
        "2.10",
        "1:14.0.6-12",
        "19.0.0git",
        "19.1.0-rc1",
        "llvmorg-19.1.0",
    ]
    assert all(older < newer for older, newer in pairwise(map(parse_version, written)))


@pytest.mark.parametrize(
    ("version", "bug", "expected"),
    [
        ("17.0.6", {"fixed_in": ["17.0.6", "18.1.0"]}, "regression"),
        ("19.1.0", {"fixed_in": ["17.0.6", "18.1.0"]}, "regression"),
        ("17.0.5", {"fixed_in": ["17.0.6", "18.1.0"]}, "yes"),
        ("5.3.2", {"affected": ["5.3.x"]}, "yes"),
        ("1.4", {"affected": [">=1.3, <1.5"]}, "yes"),
        ("1.2", {"unaffected": ["1.2"], "fixed_in": ["1.5"]}, "no"),
        ("1.1", {"first_affected": [">=1.3"], "fixed_in": ["1.5"]}, "no"),
        ("2.0", {"affected": ["1.3"], "is_open": True}, "yes"),
        ("2.0", {"affected": ["1.3"]}, "unknown"),
        (None, {"affected": ["1.3"]}, "unknown"),
    ],
)
def test_affects_follows_the_contracts_table(version, bug, expected):
    assert affects(version, **bug) == expected
