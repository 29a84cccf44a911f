"""psycopg 3."""

import psycopg
from psycopg import errors
from psycopg.types import TypeInfo

from transcript import ENDLESS, EVERY_TYPE, FIRST_ROW, cancelling, play, print_rows, refusal


def text_and_binary_results() -> None:
    with psycopg.connect() as connection:
        for binary in (False, True):
            cursor = connection.execute(EVERY_TYPE, binary=binary)
            print_rows(cursor.description or [])
            print_rows(cursor)
            print(cursor.statusmessage)


def text_and_binary_parameters() -> None:
    with psycopg.connect() as connection:
        for column, value in FIRST_ROW.items():
            for placeholder in ("%t", "%b"):
                found = connection.execute(f"SELECT id FROM every_type WHERE {column} = {placeholder} ORDER BY id", [value])
                print(column, found.fetchall())
        print_rows(connection.execute("SELECT name FROM customers WHERE id = ANY(%s) ORDER BY id", [[1, 3, 4]]))


def prepared_after_five_runs() -> None:
    with psycopg.connect() as connection:
        for order in range(8):
            print_rows(connection.execute("SELECT amount FROM orders WHERE id = %s", [order]))
        connection.rollback()
        print_rows(connection.execute("SELECT amount FROM orders WHERE id = %s", [1]))


def server_cursors() -> None:
    with psycopg.connect() as connection:
        with connection.cursor("forward", binary=True) as cursor:
            cursor.itersize = 16
            print_rows(cursor.execute("SELECT * FROM orders WHERE id < %s ORDER BY id", [60]))
        with connection.cursor("held", scrollable=True, withhold=True) as cursor:
            cursor.execute("SELECT id, status FROM orders ORDER BY id")
            print(cursor.fetchmany(3))
            connection.commit()
            cursor.scroll(200, "absolute")
            print(cursor.fetchone())
            cursor.scroll(-10)
            print(cursor.fetchone())


def pipeline() -> None:
    with psycopg.connect(autocommit=True) as connection:
        with connection.pipeline():
            cursors = [connection.execute("SELECT name FROM customers WHERE id = %s", [n]) for n in range(1, 5)]
        print([cursor.fetchall() for cursor in cursors])
        with refusal(errors.DivisionByZero), connection.pipeline():
            connection.execute("SELECT 1 / (id - id) FROM customers")
        cursor = connection.cursor()
        cursor.executemany("SELECT count(*) FROM orders WHERE status = %s", [["open"], ["paid"]], returning=True)
        print([result.fetchall() for result in cursor.results()])


def copy() -> None:
    with psycopg.connect() as connection, connection.cursor() as cursor:
        for form in ("text", "csv", "binary"):
            with cursor.copy(f"COPY (SELECT * FROM every_type ORDER BY id) TO STDOUT (FORMAT {form})") as source:
                for block in source:
                    print(bytes(block))
        with cursor.copy("COPY (SELECT id, email FROM customers WHERE id < %s ORDER BY id) TO STDOUT (FORMAT binary)", [9]) as source:
            source.set_types(["int4", "text"])
            print_rows(source.rows())


def type_lookup() -> None:
    with psycopg.connect() as connection:
        for name in ("integer", "timestamptz", "text[]", "hstore"):
            print(TypeInfo.fetch(connection, name))


def nested_transactions() -> None:
    with psycopg.connect() as connection:
        connection.isolation_level = psycopg.IsolationLevel.REPEATABLE_READ
        connection.read_only = True
        with connection.transaction():
            with refusal(errors.InvalidTextRepresentation), connection.transaction():
                connection.execute("SELECT name::integer FROM customers")
            print_rows(connection.execute("SELECT count(*), current_setting('transaction_isolation') FROM orders"))
        print(connection.info.transaction_status.name)


def cancel() -> None:
    with psycopg.connect(autocommit=True) as connection, refusal(errors.QueryCanceled), cancelling(connection.cancel_safe):
        connection.execute(ENDLESS)


play(
    text_and_binary_results,
    text_and_binary_parameters,
    prepared_after_five_runs,
    server_cursors,
    pipeline,
    copy,
    type_lookup,
    nested_transactions,
    cancel,
)
