"""Reads and writes files with pyarrow, and prints their columns as JSON. Package pyarrow runs it.

judge.py read FILE            the columns of a Parquet file
judge.py arrow DIRECTORY      writes samples of every type as an Arrow stream
judge.py parquet DIRECTORY    writes them as Parquet files, with various options
judge.py checksums DIRECTORY  writes small uncompressed Parquet files whose pages have checksums
"""

import json
import math
import os
import struct
import sys
import uuid
from datetime import date, timedelta
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq

NANOS = {"s": 10**9, "ms": 10**6, "us": 10**3, "ns": 1}
DAY = 86400 * 10**9
INSTANT = "timestamp with local time zone"


def day(number):
    """Python has no year 0, but the calendar repeats after 400 years."""
    cycles, rest = divmod(number, 146097)
    shifted = date(1970, 1, 1) + timedelta(rest)
    return f"{shifted.year + 400 * cycles:04}-{shifted:%m-%d}"


def clock(nanos):
    seconds, fraction = divmod(nanos, 10**9)
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}.{fraction:09}"


def trimmed(number):
    return number.rstrip("0").rstrip(".") if "." in number else number


def temporal(cell):
    kind = cell.type
    if pa.types.is_date(kind):
        return day(cell.value if pa.types.is_date32(kind) else cell.value // 86400000)
    nanos = cell.value * NANOS[kind.unit]
    if pa.types.is_duration(kind):
        return f"{'-' if nanos < 0 else ''}{abs(nanos) // DAY} {clock(abs(nanos) % DAY)}"
    if pa.types.is_time(kind):
        return trimmed(clock(nanos))
    return f"{day(nanos // DAY)} {trimmed(clock(nanos % DAY))}{'Z' if kind.tz else ''}"


def plain(cell):
    """The counterpart of Plain in pyarrow.go."""
    kind = cell.type
    if isinstance(cell, pa.UnionScalar):
        tag = kind.type_codes.index(cell.type_code)
        return [str(tag), plain(cell.value) if cell.is_valid else None]
    if not cell.is_valid:
        return None
    if isinstance(cell, (pa.DictionaryScalar, pa.RunEndEncodedScalar)):
        return plain(cell.value)
    if isinstance(cell, pa.ExtensionScalar) and kind not in (pa.uuid(), pa.bool8()):
        return plain(cell.value)
    if isinstance(cell, pa.MapScalar):
        return [[plain(entry[0]), plain(entry[1])] for entry in cell.values]
    if isinstance(cell, pa.ListScalar):
        return [plain(element) for element in cell.values]
    if isinstance(cell, pa.StructScalar):
        return [[field.name, plain(cell[i])] for i, field in enumerate(kind)]
    if pa.types.is_temporal(kind):
        return temporal(cell)
    value = cell.as_py()
    if isinstance(value, float):
        return "NaN" if math.isnan(value) else struct.pack(">d", value).hex()
    if isinstance(value, Decimal):
        return trimmed(f"{value:f}")
    if isinstance(value, bytes):
        return "0x" + value.hex()
    return str(value).lower() if isinstance(value, bool) else str(value)


def describe(name, array, hive=""):
    return {"Name": name, "Type": str(array.type), "Hive": hive, "Values": [plain(cell) for cell in array]}


def four(kind, first, second, third):
    return pa.array([first, None, second, third], kind)


def decimals(kind, *texts):
    return four(kind, *map(Decimal, texts))


def samples():
    """Yields a Hive type and an array of four values, for the types that Parquet holds too."""
    yield "boolean", four(pa.bool_(), True, False, True)
    yield "string", pa.nulls(4)
    widths = ["tinyint", "smallint", "int", "bigint", "decimal(20,0)"]
    for i, bits in enumerate([8, 16, 32, 64]):
        yield widths[i], four(f"int{bits}", -(2 ** (bits - 1)), 0, 2 ** (bits - 1) - 1)
        yield widths[i + 1], four(f"uint{bits}", 2**bits - 1, 0, 2 ** (bits - 1))
    yield "float", four(pa.float16(), 0.1, 6e-8, -65504.0)
    yield "float", four(pa.float16(), math.nan, -math.inf, -0.0)
    yield "float", four(pa.float32(), 0.1, 1e-45, math.nan)
    yield "double", four(pa.float64(), -0.0, 5e-324, math.inf)
    yield "decimal(9,2)", decimals(pa.decimal32(9, 2), "-9999999.99", "0", "0.1")
    yield "decimal(18,18)", decimals(pa.decimal64(18, 18), "-0." + "9" * 18, "0", "1e-18")
    yield "decimal(38,0)", decimals(pa.decimal128(38, 0), "-" + "9" * 38, "0", "100")
    yield "decimal(20,4)", decimals(pa.decimal256(20, 4), "-1.5", "0", "9" * 16)
    yield "string", decimals(pa.decimal256(76, 30), "-" + "9" * 46 + "." + "9" * 30, "0", "1.5")
    for kind in pa.string(), pa.large_string(), pa.string_view():
        yield "string", four(kind, "", "é\0\n😀 is longer than twelve bytes", "null")
    for kind in pa.binary(), pa.large_binary(), pa.binary_view():
        yield "binary", four(kind, b"", b"\xff\0" * 9, b"a")
    yield "binary", four(pa.binary(12), b"\0" * 12, b"\xff" * 12, b"twelve bytes")
    for kind in pa.date32(), pa.date64():
        yield "date", four(kind, date(1, 1, 1), date(1969, 12, 31), date(9999, 12, 31))
    for unit, nanos in NANOS.items():
        first, last = max(-719162 * DAY // nanos, 1 - 2**63), min(2932897 * DAY // nanos - 1, 2**63 - 1)
        for zone in None, "UTC", "Asia/Tokyo", "-03:30":
            yield INSTANT if zone else "timestamp", four(pa.timestamp(unit, zone), first, -1, last)
        yield "string", four(pa.duration(unit), -(2**63) + 1, 0, 123456789012)
        yield "string", four((pa.time32 if nanos > 1000 else pa.time64)(unit), 0, 1, DAY // nanos - 1)
    for maker in pa.list_, pa.large_list, pa.list_view, pa.large_list_view:
        yield "array<int>", four(maker(pa.int32()), [1, None], [], [2, 3, 4])
    yield "array<string>", pa.array([["a", None], ["", "b"], ["c", "d"], ["e", "f"]], pa.list_(pa.string(), 2))
    yield "array<string>", four(pa.list_(pa.null()), [None], [], [None, None])
    yield "array<string>", four(pa.list_(pa.duration("ms")), [1], [], [None, -1])
    pair = pa.struct([("a b", pa.binary()), ("Z", pa.list_(pa.timestamp("us")))])
    yield "struct<a b:binary,Z:array<timestamp>>", four(pair, (b"", [1, None]), (None, None), (b"x", []))
    yield "map<date,struct<a b:binary,Z:array<timestamp>>>", four(
        pa.map_(pa.date32(), pair), [(2, (b"y", [5])), (1, None)], [], [(0, (None, [-5]))])
    yield "string", four(pa.string(), "b", "a", "b").dictionary_encode()
    yield "bigint", pa.DictionaryArray.from_arrays(four(pa.uint8(), 1, 0, 1), pa.array([7, 8]))
    yield "string", four(pa.uuid(), uuid.UUID(int=2**128 - 2).bytes, bytes(16), bytes(range(16)))
    yield "string", four(pa.json_(), '{"a": 1}', "null", "[]")
    yield "int", four(pa.opaque(pa.int32(), "point", "vendor"), 1, 2, 3)
    yield "array<smallint>", pa.array([[1, 2], [3, 4], [5, 6], [7, 8]], pa.fixed_shape_tensor(pa.int16(), [2]))


def samples_beyond_parquet():
    yield "boolean", pa.ExtensionArray.from_storage(pa.bool8(), four(pa.int8(), 1, 0, -2))
    yield "decimal(7,0)", decimals(pa.decimal128(5, -2), "-9999900", "0", "100")
    yield "decimal(6,6)", decimals(pa.decimal128(2, 0), "-99", "0", "10").view(pa.decimal128(2, 6))
    yield "string", pa.DictionaryArray.from_arrays(four(pa.int8(), 1, 0, 1), pa.array([None, "x"]))
    yield "string", pa.RunEndEncodedArray.from_arrays(pa.array([2, 3, 4], pa.int16()), ["a", None, "b"])
    codes, children = pa.array([5, 3, 3, 5], pa.int8()), [four(pa.int32(), 1, 2, 3), four(pa.string(), "a", "b", "c")]
    yield "uniontype<int,string>", pa.UnionArray.from_sparse(codes, children, ["n", "s"], [3, 5])
    offsets = pa.array([0, 1, 2, 3], pa.int32())
    yield "uniontype<int,string>", pa.UnionArray.from_dense(codes, offsets, children, ["n", "s"], [3, 5])


def table_of(pairs):
    columns = [describe(f"{i} {array.type}", array, hive) for i, (hive, array) in enumerate(pairs)]
    return pa.table([array for _, array in pairs], [column["Name"] for column in columns]), columns


def write_arrow(directory):
    path = os.path.join(directory, "samples.arrows")
    table, columns = table_of([*samples(), *samples_beyond_parquet()])
    with pa.ipc.new_stream(path, table.schema) as stream:
        stream.write_table(table)
    return {path: columns}


def write_parquet(directory):
    every = list(samples())
    timestamps = [(hive, array) for hive, array in every if "timestamp" in hive]
    files = {}
    for name, pairs, options in [
        ("default", every, {}),
        ("groups", every, {"row_group_size": 3, "compression": "gzip", "write_page_checksum": True}),
        ("plain", every, {"use_dictionary": False, "compression": "none", "store_decimal_as_integer": True}),
        ("pages-v2", every, {"data_page_version": "2.0", "compression": "zstd", "write_page_index": True}),
        ("old-lists", every, {"use_compliant_nested_type": False, "compression": "lz4"}),
        ("empty", [(hive, array[:0]) for hive, array in every], {"compression": "brotli"}),
        ("int96", timestamps, {"flavor": "spark"}),
        ("int96-plain", timestamps, {"use_deprecated_int96_timestamps": True, "use_dictionary": False}),
    ]:
        path = os.path.join(directory, name + ".parquet")
        table, files[path] = table_of(pairs)
        pq.write_table(table, path, **options)
        for column, written in zip(files[path], pq.read_schema(path).names):
            column["Name"] = written
    return files


def write_checksums(directory):
    column = pa.array(["first", "second", "third"])
    files = {}
    for version, has_dictionary in ("1.0", True), ("1.0", False), ("2.0", False):
        path = os.path.join(directory, f"pages-{version}-{has_dictionary}.parquet")
        pq.write_table(pa.table({"c": column}), path, compression="none", write_statistics=False, write_page_checksum=True,
                       data_page_version=version, use_dictionary=has_dictionary, write_batch_size=1, data_page_size=1)
        files[path] = [describe("c", column, "string")]
    return files


def read(path):
    table = pq.read_table(path)
    table.validate(full=True)
    return [describe(name, column) for name, column in zip(table.column_names, table.columns)]


commands = {"read": read, "arrow": write_arrow, "parquet": write_parquet, "checksums": write_checksums}
json.dump(commands[sys.argv[1]](sys.argv[2]), sys.stdout)
