"""SQLAlchemy 2 over psycopg 3, and pandas over that."""

import pandas as pd
import sqlalchemy as sa
from sqlalchemy.schema import CreateTable

from transcript import EVERY_TYPE, play, print_rows

engine = sa.create_engine("postgresql+psycopg://", pool_pre_ping=True)


def inspect_schemas() -> None:
    inspector = sa.inspect(engine)
    print(inspector.default_schema_name, inspector.get_schema_names(), inspector.has_schema("datasets"))
    print(inspector.get_temp_table_names(), inspector.get_temp_view_names())
    for schema in (None, "public", "datasets"):
        for listing in (
            inspector.get_table_names,
            inspector.get_view_names,
            inspector.get_materialized_view_names,
            inspector.get_foreign_table_names,
            inspector.get_sequence_names,
            inspector.get_enums,
            inspector.get_domains,
        ):
            print(schema, listing.__name__, sorted(listing(schema)))
    print(inspector.has_table("orders"), inspector.has_table("nowhere"), inspector.has_index("orders", "none"), inspector.has_type("int4"))


def inspect_tables() -> None:
    inspector = sa.inspect(engine)
    for table in sorted(inspector.get_table_names()):
        print_rows(column.values() for column in inspector.get_columns(table))
        for detail in (
            inspector.get_table_comment,
            inspector.get_table_options,
            inspector.get_pk_constraint,
            inspector.get_foreign_keys,
            inspector.get_indexes,
            inspector.get_unique_constraints,
            inspector.get_check_constraints,
        ):
            print(table, detail.__name__, detail(table))


def reflect_and_query() -> None:
    metadata = sa.MetaData(schema="datasets")
    metadata.reflect(engine, views=True)
    print(CreateTable(metadata.tables["datasets.Price List"]).compile(engine))
    orders, customers = metadata.tables["datasets.orders"], metadata.tables["datasets.customers"]
    month = sa.func.date_trunc("month", orders.c.ordered_at).label("month")
    totals = (
        sa.select(customers.c.name, month, sa.func.sum(orders.c.amount), sa.func.count())
        .join_from(orders, customers, orders.c.customer_id == customers.c.id)
        .where(orders.c.status.in_(["open", "paid"]), customers.c.name.icontains("o"))
        .group_by(customers.c.name, month)
        .order_by(month, customers.c.name)
        .limit(6)
        .offset(1)
    )
    with engine.connect() as connection:
        print_rows(connection.execute(totals))
        streamed = connection.execution_options(yield_per=100).execute(sa.select(orders).order_by(orders.c.id))
        print_rows(part[-1] for part in streamed.partitions())


def join_by_foreign_key() -> None:
    purchases = sa.Table("purchases", sa.MetaData(), autoload_with=engine)
    accounts = purchases.metadata.tables["accounts"]
    totals = sa.select(accounts.c.title, sa.func.sum(purchases.c.revenue)).join_from(purchases, accounts).group_by(accounts.c.title)
    with engine.connect() as connection:
        print_rows(connection.execute(totals.order_by(accounts.c.title)))


def print_frame(frame: pd.DataFrame) -> None:
    print(frame.dtypes.to_string(), frame.to_csv(), sep="\n")


def read_with_pandas() -> None:
    print_frame(pd.read_sql(EVERY_TYPE, engine))
    print_frame(pd.read_sql("customers", engine, index_col="id").sort_index())
    print_frame(pd.read_sql_table("Price List", engine, schema="datasets").sort_values("Item No.", ignore_index=True))
    query = sa.text("SELECT * FROM orders WHERE amount < :most ORDER BY id")
    for chunk in pd.read_sql(query, engine, params={"most": 12.5}, chunksize=4):
        print_frame(chunk)


play(inspect_schemas, inspect_tables, reflect_and_query, join_by_foreign_key, read_with_pandas)
