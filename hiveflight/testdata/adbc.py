"""Uses the bridge through ADBC's Flight SQL driver, and fails at the first wrong answer."""

import datetime
import decimal
import os
import sys
import threading
import time
import warnings

import pyarrow as pa
from adbc_driver_flightsql import dbapi

own, shared, token, database, slow_query, running = sys.argv[1:]
warnings.simplefilter("ignore")  # DB-API's warning that there are no transactions

COLUMNS = [
    ("id", pa.int32(), 1),
    ("yes?", pa.bool_(), True),
    ("ti ny", pa.int8(), -128),
    ('sm"all', pa.int16(), 32767),
    ("b`ig", pa.int64(), 2**63 - 1),
    ("x+y", pa.float32(), pa.scalar(0.1, pa.float32()).as_py()),
    ("größe", pa.float64(), sys.float_info.max),
    ("select", pa.decimal128(38, 10), decimal.Decimal("1234567890123456789012345678.0123456789")),
    ("it's", pa.string(), 'O\'Neil \\ "x"\n${y} 雪'),
    ("v", pa.string(), "abcde"),
    ("c", pa.string(), "abc"),
    ("bin", pa.binary(), b"\x00\xff'"),
    ("date", pa.date32(), datetime.date(1900, 2, 28)),
    ("timestamp", pa.timestamp("us"), datetime.datetime(2024, 2, 29, 23, 59, 59, 123000)),
    ("list", pa.list_(pa.int32()), [1, 2]),
    ("pairs", pa.map_(pa.string(), pa.int64()), [('k"', 5)]),
    ("nested", pa.struct([("n", pa.int32()), ("s", pa.string())]), {"n": 7, "s": "a,b"}),
]
ORDERS = pa.table({name: pa.array([value, 2 if name == "id" else None], kind) for name, kind, value in COLUMNS})


def connect(address=own, **options):
    return dbapi.connect("grpc://" + address, db_kwargs=options or {"username": "ann", "password": "hive"})


def quoted(name):
    return '"' + name.replace('"', '""') + '"'


def same(got, want):
    assert got == want, f"got {got!r}, want {want!r}"


def fails(words, action):
    try:
        action()
    except Exception as error:
        assert words in str(error), f"got {error}, want {words!r}"
    else:
        raise AssertionError(f"no error, want {words!r}")


def rows(connection, query, parameters=None):
    with connection.cursor() as cursor:
        cursor.execute(query, parameters)
        return cursor.fetchall()


def table(connection, query):
    with connection.cursor() as cursor:
        cursor.execute(query)
        return cursor.fetch_arrow_table()


def browse(connection):
    same(connection.adbc_get_info()["vendor_name"], "Apache Hive")
    same(connection.adbc_current_db_schema, database)
    assert {"TABLE", "VIEW"} <= set(connection.adbc_get_table_types())
    objects = connection.adbc_get_objects(db_schema_filter=database).read_all().to_pylist()
    tables = {t["table_name"]: t for t in objects[0]["catalog_db_schemas"][0]["db_schema_tables"]}
    same({name: t["table_type"] for name, t in tables.items()},
         {"2024_lines": "TABLE", "2024xlines": "VIEW", "order": "TABLE"})
    same([c["column_name"] for c in tables["order"]["table_columns"]], ORDERS.column_names)
    same(connection.adbc_get_table_schema("order", db_schema_filter=database).types, ORDERS.schema.types)
    same(connection.adbc_get_table_schema("2024_lines", db_schema_filter=database).names, ["order id", "day"])


def query(connection):
    same(table(connection, 'SELECT * FROM "order"').sort_by("id"), ORDERS)
    with connection.cursor() as cursor:
        schema = cursor.adbc_execute_schema('SELECT "select" AS "Sum of Sales" FROM "order" WHERE id = ?', (1,))
        same((schema.names, schema.types), (["Sum of Sales"], [pa.decimal128(38, 10)]))
    same(rows(connection, "SELECT " + ", ".join("?" * len(COLUMNS)), ORDERS.slice(0, 1)), [tuple(c[2] for c in COLUMNS)])
    scalars = ORDERS.select(range(14)).slice(0, 1)
    tests = " AND ".join(quoted(name) + " = ?" for name in scalars.column_names)
    same(rows(connection, f'SELECT id FROM "order" WHERE {tests}', scalars), [(1,)])
    same(rows(connection, 'SELECT id FROM "order" WHERE id IN (?) LIMIT ?', ([2, 3], 5)), [(2,)])

    instant = datetime.datetime(2024, 1, 31, 12, 0, 0, 5, datetime.timezone.utc)
    same(rows(connection, "SELECT ?, ?", (instant, None)), [(instant, None)])
    same(rows(connection, "SELECT INTERVAL '1 02:00:00' DAY TO SECOND"), [(datetime.timedelta(days=1, hours=2),)])
    same(rows(connection, "SELECT create_union(1, 5, 'five')"), [("five",)])
    fails("NOT_FOUND", lambda: rows(connection, "SELECT * FROM missing"))


def write(connection):
    with connection.cursor() as cursor:
        same(cursor.adbc_ingest("table", ORDERS), 2)
        same(table(connection, 'SELECT * FROM "table"').sort_by("id"), ORDERS)
        fails("ALREADY_EXISTS", lambda: cursor.adbc_ingest("table", ORDERS))
        same(cursor.adbc_ingest("table", pa.table({"Unit Price": [1.5]}), mode="replace"), 1)
        same(cursor.adbc_ingest("table", pa.table({"Unit Price": [2.5]}), mode="append"), 1)
        cursor.executemany('INSERT INTO "table" VALUES (?)', [(3.5,), (4.5,)])
        same(cursor.rowcount, 2)
        fails("one empty batch", lambda: cursor.adbc_ingest("table", pa.Table.from_batches([], ORDERS.schema)))
        same(cursor.adbc_ingest("empty", pa.record_batch({"n": pa.array([], pa.int8())})), 0)
        cursor.execute('INSERT INTO "table" VALUES (?)', (5.5,))  # whose result nobody reads
    same(sorted(rows(connection, 'SELECT "Unit Price" FROM "table"')), [(1.5,), (2.5,), (3.5,), (4.5,), (5.5,)])


def cancel(connection):
    with connection.cursor() as cursor:
        def when_running():
            while not os.path.exists(running):
                time.sleep(0.02)
            cursor.adbc_cancel()

        threading.Thread(target=when_running, daemon=True).start()
        fails("cancel", lambda: (cursor.execute(slow_query), cursor.fetchall()))
    same(rows(connection, "SELECT 1"), [(1,)])


fails("rejected", lambda: connect(username="ann", password="wrong"))
with connect() as ann:
    same(rows(ann, "SELECT logged_in_user()"), [("ann",)])
    for step in browse, query, write, cancel:
        step(ann)

fails("token is wrong", lambda: connect(shared, username="ann", password="hive"))
bearer = {"adbc.flight.sql.authorization_header": "Bearer " + token}
with connect(shared, **bearer) as first, connect(shared, **bearer) as second:
    first.adbc_current_db_schema = "default"
    same(rows(first, "SELECT logged_in_user(), current_database()"), [("hive", "default")])
    same(rows(second, "SELECT current_database()"), [(database,)])
    fails("read-only", lambda: rows(second, 'DROP TABLE "table"'))
print("all checks passed")
