"""psqlODBC through pyodbc and unixODBC. The argument is the driver's path."""

import os
import sys
from contextlib import closing

import pyodbc

from transcript import ENDLESS, EVERY_TYPE, FIRST_ROW, cancelling, play, print_rows, refusal


def connect(options: str = "") -> closing[pyodbc.Connection]:
    login = "Server={PGHOST};Port={PGPORT};Database={PGDATABASE};UID={PGUSER};PWD={PGPASSWORD}".format_map(os.environ)
    return closing(pyodbc.connect(f"Driver={sys.argv[1]};{login};BoolsAsChar=0;{options}"))


def server() -> None:
    with connect() as connection:
        for fact in (pyodbc.SQL_DBMS_NAME, pyodbc.SQL_DATABASE_NAME, pyodbc.SQL_USER_NAME, pyodbc.SQL_MAX_COLUMN_NAME_LEN):
            print(connection.getinfo(fact))
        print_rows(connection.cursor().getTypeInfo())


def tables() -> None:
    with connect() as connection:
        cursor = connection.cursor()
        print_rows(cursor.tables(catalog="%", schema="", table=""))
        print_rows(cursor.tables(catalog="", schema="%", table=""))
        print_rows(cursor.tables(tableType="TABLE,VIEW"))
        print_rows(cursor.tables(schema="datasets", table="every\\_%"))


def columns() -> None:
    with connect() as connection:
        cursor = connection.cursor()
        for row in [*cursor.columns(schema="datasets", table="%"), *cursor.columns(table="customers", column="%e%")]:
            print(*(f"{name}={value!r}" for (name, *_), value in zip(row.cursor_description, row, strict=True)), sep="|")


def keys() -> None:
    with connect() as connection:
        cursor = connection.cursor()
        for call in (cursor.primaryKeys, cursor.statistics, cursor.rowIdColumns, cursor.rowVerColumns, cursor.foreignKeys):
            print(call.__name__)
            print_rows(call(table="accounts", schema="public"))
        print_rows(cursor.foreignKeys(foreignTable="purchases", foreignSchema="public"))


def procedures() -> None:
    with connect() as connection:
        cursor = connection.cursor()
        print_rows(cursor.procedures(schema="datasets"))
        print_rows(cursor.procedures(schema="pg_catalog", procedure="split_part"))
        print_rows(cursor.procedureColumns(schema="pg_catalog", procedure="split_part"))


def results() -> None:
    with connect() as connection:
        cursor = connection.execute(EVERY_TYPE)
        print_rows(cursor.description)
        print_rows(cursor)
        cursor.execute("SELECT {fn UCASE(name)} FROM customers WHERE signed_up > {d '2022-01-01'}; SELECT count(*) FROM orders")
        print(cursor.fetchall(), cursor.nextset(), cursor.fetchall())


def parameters() -> None:
    for options in ("UseServerSidePrepare=1", "UseServerSidePrepare=0"):
        with connect(options) as connection:
            for column, value in FIRST_ROW.items():
                # pyodbc sends neither intervals nor arrays.
                if column not in ("an_interval", "texts"):
                    print(column, connection.execute(f"SELECT id FROM every_type WHERE {column} = ? ORDER BY id", value).fetchall())
            cursor = connection.cursor()
            for customer in (1, 3, None):
                print(cursor.execute("SELECT email FROM customers WHERE id = ?", customer).fetchall())


def declare_and_fetch() -> None:
    with connect("UseDeclareFetch=1;Fetch=16") as connection:
        for connection.autocommit in (False, True):
            orders = connection.execute("SELECT * FROM orders WHERE id < ? ORDER BY id", 60)
            print(orders.fetchone(), connection.execute("SELECT count(*) FROM customers").fetchval())
            connection.commit()
            print_rows(orders)


def error_in_a_transaction() -> None:
    with connect() as connection:
        print(connection.execute("SELECT count(*) FROM orders").fetchval())
        with refusal(pyodbc.DataError, "22012"):
            connection.execute("SELECT 1 / (id - id) FROM customers")
        # The driver has rolled back to a savepoint of its own.
        print(connection.execute("SELECT count(*) FROM customers").fetchval())
        connection.commit()


def cancel() -> None:
    with connect() as connection:
        cursor = connection.cursor()
        with refusal(pyodbc.Error, "57014"), cancelling(cursor.cancel):
            cursor.execute(ENDLESS)


play(server, tables, columns, keys, procedures, results, parameters, declare_and_fetch, error_in_a_transaction, cancel)
