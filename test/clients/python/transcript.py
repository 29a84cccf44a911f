"""What the programs share. Each prints what its client gets from the server that the PG* variables name."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from threading import Event, Thread
from uuid import UUID

# Later rows hold dates that Python has no value for.
EVERY_TYPE = "SELECT * FROM every_type WHERE id <= 5 ORDER BY id"

ENDLESS = "SELECT count(*) FROM orders a, orders b, orders c, orders d, orders e WHERE mod(a.id + b.id + c.id + d.id + e.id, 7) = 0"

# Values of the first row of every_type, to be sent as parameters.
FIRST_ROW: dict[str, object] = {
    "a_boolean": True,
    "a_smallint": 7,
    "a_bigint": 9007199254740993,
    "a_double": 0.1,
    "a_numeric": Decimal("12.345"),
    "a_text": "plain",
    "a_date": date(2024, 2, 29),
    "a_timestamp": datetime(2024, 2, 29, 13, 14, 15, 123456),
    "a_timestamptz": datetime(2024, 7, 1, 10, tzinfo=UTC),
    "an_interval": timedelta(days=423, hours=4, minutes=5, seconds=6.789),
    "a_uuid": UUID("a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"),
    "a_bytea": b"abc",
    "texts": ["a", "b"],
}


def print_rows(rows: Iterable[Iterable[object]]) -> None:
    for row in rows:
        print(*map(repr, row), sep="|")


@contextmanager
def refusal(kind: type[Exception], saying: str = "") -> Iterator[None]:
    """Requires the block to raise that kind of error, with those words."""
    try:
        yield
    except kind as error:
        if saying not in str(error):
            raise
        print("refused with", type(error).__name__)
    else:
        raise AssertionError(f"no {kind.__name__} was raised")


@contextmanager
def cancelling(cancel: Callable[[], None]) -> Iterator[None]:
    """Cancels until the block ends, since a request that comes before the query is lost."""
    ended = Event()

    def repeat() -> None:
        while not ended.wait(0.2):
            cancel()

    thread = Thread(target=repeat)
    thread.start()
    try:
        yield
    finally:
        ended.set()
        thread.join()


def play(*scenarios: Callable[[], None]) -> None:
    """Runs them all, even after one fails, so that one run shows every fault."""
    failed = False
    for scenario in scenarios:
        print("##", scenario.__name__)
        try:
            scenario()
        except Exception as error:
            print("unexpected", repr(error))
            failed = True
    sys.exit(failed)
