"""Reading Parquet files, alone or as the parts of a data set that Dask or Spark wrote."""

from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager
from typing import Any
from urllib.parse import unquote

lazy import pyarrow as pa
lazy from pyarrow import dataset, parquet

from polyloop.errors import TableError
from polyloop.tables.files.layout import FileOptions, check_width, page_rows
from polyloop.tables.table import Column, Layout, NumberStyle, Table

_DASK_INDEX, _PANDAS_INDEX = "__null_dask_index__", "__index_level_0__"


def read_parquet(file: Any, name: str, how: FileOptions, schema: Any = None) -> Generator[Table]:
    """Yield the pages of a Parquet file. For a part of a data set, pass its `common_schema`."""
    with _reporting_damage(name):
        stored, row = parquet.ParquetFile(file, buffer_size=2**20, pre_buffer=False), 1
        own = stored.schema_arrow
        schema = schema or _without(own, [_DASK_INDEX])
        check_width(len(schema), name)
        titles, kinds = schema.names, schema.types
        indices = range(len(own)) if own.names == titles else list(map(own.get_field_index, titles))
        batches = stored.iter_batches(page_rows(len(schema)), use_threads=False)
        layout, styles = Layout(decimal=how.decimal), dict[int, NumberStyle]()
        for batch in batches if stored.metadata.num_rows else [own.empty_table()]:
            columns: list[Column] = [batch.column(n).to_pylist() for n in indices]
            rows, row = range(row, row + batch.num_rows), row + batch.num_rows
            yield Table(name, titles, columns, rows, {}, None, layout, styles, kinds=kinds)


def common_schema(paths: Sequence[str]) -> tuple[list[str], Any]:
    """Return the parts that have rows, and one schema for them. A column of nulls fits any type."""
    filled, schemas = [], []
    for path in paths:
        with _reporting_damage(path):
            (part,) = dataset.dataset(path, format="parquet").get_fragments()
            if part.metadata.num_rows:
                filled.append(path)
                schemas.append(_without(_with_null_types(part), [_DASK_INDEX, _PANDAS_INDEX]))
                if set(schemas[-1].names) != set(schemas[0].names):
                    raise TableError(f"{path} has other columns than the part before it.")
    try:
        return filled, pa.unify_schemas(schemas, promote_options="permissive") if filled else None
    except pa.ArrowException as error:
        raise TableError(
            f"The parts beside {paths[0]} differ in a column's type: {error}"
        ) from None


def partition_keys(folders: Sequence[str]) -> dict[str, str | None]:
    """Return the columns that folders named key=value add, as Hive, Spark and Dask write them."""
    names = [unquote(step.partition("=")[0]) for step in folders if "=" in step]
    if not names:
        return {}
    hive = dataset.HivePartitioning(pa.schema([(name, pa.string()) for name in names]))
    found = dataset.get_partition_keys(hive.parse("/".join([*folders, ""])))
    return {name: found.get(name) for name in names}


def _with_null_types(part: Any) -> Any:
    """Return a part's schema, with the null type for each column that holds only nulls."""
    stored, nulls = part.metadata, dict[str, int]()
    for group in map(stored.row_group, range(stored.num_row_groups)):
        for column in map(group.column, range(group.num_columns)):
            count = column.statistics.null_count if column.statistics else 0
            nulls[column.path_in_schema] = nulls.get(column.path_in_schema, 0) + (count or 0)
    return pa.schema(
        pa.field(each.name, pa.null()) if nulls.get(each.name) == stored.num_rows else each
        for each in part.physical_schema
    )


def _without(schema: Any, names: Sequence[str]) -> Any:
    return pa.schema(each for each in schema if each.name not in names)


@contextmanager
def _reporting_damage(name: str) -> Iterator[None]:
    """Turn an error in reading the Parquet file `name` into a `TableError`."""
    try:
        yield
    except (pa.ArrowException, OSError) as error:
        raise TableError(f"{name} is a damaged Parquet file: {error}") from None
