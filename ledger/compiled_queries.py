"""Django takes about ten times as long to build a simple query as the database takes to answer it.

For the few queries that every request makes, the SQL is therefore kept. The rows are always read afresh.
"""

from collections.abc import Callable, Hashable
from copy import copy
from functools import lru_cache, wraps
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import QuerySet

Row = TypeVar("Row")


def compiled(build: Callable[..., QuerySet[Any, Row]]) -> Callable[..., list[Row]]:
    """Turns a function that makes a query from plain values, such as ids, into one that gives the query's rows."""

    @lru_cache(maxsize=256)
    def prepare(*arguments: Hashable) -> Any:
        queryset: Any = build(*arguments)
        compiler = queryset.query.get_compiler(DEFAULT_DB_ALIAS)
        statement = compiler.as_sql()

        def on_this_thread(*args: object, **kwargs: object) -> Any:
            ready = copy(compiler)
            ready.connection, ready.as_sql = connections[DEFAULT_DB_ALIAS], lambda: statement
            return ready

        queryset.query.get_compiler = on_this_thread
        return queryset

    @wraps(build)
    def rows(*arguments: Hashable) -> list[Row]:
        queryset = prepare(*arguments)
        return list(queryset._iterable_class(queryset))  # as iterating would, but the queryset keeps no rows

    return rows
