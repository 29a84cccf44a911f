"""asyncpg, which asks for every value in binary."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import wraps
from io import BytesIO

import asyncpg

from transcript import ENDLESS, EVERY_TYPE, FIRST_ROW, play, print_rows, refusal


def pooled(scenario: Callable[[asyncpg.Pool], Awaitable[None]]) -> Callable[[], None]:
    """Gives the scenario a pool of one connection, which asyncpg resets after each use."""

    async def run() -> None:
        async with asyncpg.create_pool(min_size=1, max_size=1) as pool:
            await scenario(pool)

    return wraps(scenario)(lambda: asyncio.run(run()))


@pooled
async def results(pool: asyncpg.Pool) -> None:
    print_rows(await pool.fetch(EVERY_TYPE))


@pooled
async def parameters(pool: asyncpg.Pool) -> None:
    for column, value in FIRST_ROW.items():
        print(column, await pool.fetch(f"SELECT id FROM every_type WHERE {column} = $1 ORDER BY id", value))
    await pool.executemany("SELECT amount FROM orders WHERE id = $1", [[1], [2], [3]])


@pooled
async def type_introspection(pool: asyncpg.Pool) -> None:
    async with pool.acquire() as connection:
        # asyncpg has no codec for these arrays until it has asked the catalog about them.
        statement = await connection.prepare("SELECT id, dates, numerics FROM every_type WHERE a_bigint = ANY($1) AND a_uuid <> ALL($2)")
        print_rows(statement.get_parameters())
        print_rows(statement.get_attributes())
        print_rows(await statement.fetch([9007199254740993, None], []))
        await connection.set_type_codec("jsonb", schema="pg_catalog", encoder=str, decoder=len)
        await connection.set_type_codec("uuid", schema="pg_catalog", encoder=str, decoder=str.upper)
        print_rows(await connection.fetch("SELECT a_jsonb, a_uuid FROM every_type ORDER BY id"))


@pooled
async def pool_release(pool: asyncpg.Pool) -> None:
    async with pool.acquire() as connection:
        backend = connection.get_server_pid()
        await connection.execute("SET TIME ZONE 'Asia/Tokyo'; DECLARE held CURSOR WITH HOLD FOR SELECT id FROM orders")
        print(connection.get_settings().TimeZone)
    async with pool.acquire() as connection:
        print(connection.get_settings().TimeZone, await connection.fetchval("SELECT pg_backend_pid()") == backend)
        with refusal(asyncpg.InvalidCursorNameError):
            await connection.execute("FETCH held")


@pooled
async def cursors(pool: asyncpg.Pool) -> None:
    async with pool.acquire() as connection, connection.transaction(isolation="repeatable_read", readonly=True):
        print_rows([row async for row in connection.cursor("SELECT * FROM orders WHERE id < $1 ORDER BY id", 60, prefetch=16)])
        cursor = await connection.cursor("SELECT id FROM orders ORDER BY id")
        print(await cursor.forward(100), await cursor.fetch(2))


@pooled
async def copy(pool: asyncpg.Pool) -> None:
    output = BytesIO()
    print(await pool.copy_from_query("SELECT * FROM customers WHERE id < $1 ORDER BY id", 9, output=output, format="csv", header=True))
    print(output.getvalue())


@pooled
async def timeout(pool: asyncpg.Pool) -> None:
    with refusal(TimeoutError):
        await pool.fetch(ENDLESS, timeout=1)
    print(await pool.fetchval("SELECT count(*) FROM orders"))


play(results, parameters, type_introspection, pool_release, cursors, copy, timeout)
