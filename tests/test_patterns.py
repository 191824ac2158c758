"""Before 3.11.5, as on Debian 12, `(?:…)*+` keeps what its last, failed round consumed. `(?>…)*+` does not."""

import pkgutil
import re
from importlib import import_module
from re import _parser

ONE_CHARACTER = (_parser.LITERAL, _parser.NOT_LITERAL, _parser.IN, _parser.ANY)


def patterns():
    for package in ("ledger", "registry", "registry_common", "retrieval"):
        for found in pkgutil.walk_packages(import_module(package).__path__, f"{package}."):
            if not found.name.endswith("__main__"):
                for name, value in vars(import_module(found.name)).items():
                    members = value.values() if isinstance(value, dict) else value if type(value) is list else [value]
                    yield from ((f"{found.name}.{name}", each) for each in members if isinstance(each, re.Pattern))


def is_affected(node):
    if isinstance(node, tuple) and node and node[0] is _parser.POSSESSIVE_REPEAT:
        body = node[1][2]
        if len(body) > 1 or body[0][0] not in (*ONE_CHARACTER, _parser.ATOMIC_GROUP):
            return True
    return isinstance(node, tuple | list | _parser.SubPattern) and any(map(is_affected, node))


def test_a_group_that_repeats_possessively_is_atomic():
    assert is_affected(_parser.parse(r"a(?:b|\.(?=b))*+"))
    assert [name for name, pattern in patterns() if is_affected(_parser.parse(pattern.pattern, pattern.flags))] == []
