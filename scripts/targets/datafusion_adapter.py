"""DataFusion, on record batches in memory or on Parquet."""

import datafusion
import pyarrow as pa

from kleene_adapter import LAYOUT, Adapter, Case, Rows, Table, serve
from kleene_table import PARQUET_PATH, quote_text, statements_source

BATCH_ROWS = 8192  # DataFusion's own default.
HAS_COPY_OPTIONS = int(datafusion.__version__.partition(".")[0]) >= 37


def loading(table: Table, path: object) -> list[str]:
    """The statements that make a Parquet table, from `arrow_data` or from pyarrow's file."""
    layout, file = table.layout, quote_text(path)
    options = "'format.compression' 'snappy'"
    if layout.group_rows:
        options += f", 'format.max_row_group_size' '{layout.group_rows}'"
    if layout.page_rows:
        options += f", 'format.write_batch_size' '{layout.page_rows}'"
        options += f", 'format.data_page_row_count_limit' '{layout.page_rows}'"
        options += ", 'format.bloom_filter_on_write' 'true', 'format.bloom_filter_ndv' '64'"
    copy = f"COPY arrow_data TO {file} STORED AS PARQUET OPTIONS ({options})"
    # Old releases take the quotes for part of the name.
    name = table.name if table.name == "t" else table.quoted
    create = f"CREATE EXTERNAL TABLE {name} STORED AS PARQUET LOCATION {file}"
    return [copy, create] if writes_itself(table) else [create]


def writes_itself(table: Table) -> bool:
    # Without rows, COPY writes no file.
    return HAS_COPY_OPTIONS and table.layout.own_writer and table.row_count > 0


class DataFusion(Adapter):
    version = datafusion.__version__
    settings = LAYOUT

    def __init__(self) -> None:
        self.context = datafusion.SessionContext()
        self.files: dict[str, Table] = {}

    def execute(self, sql: str) -> Rows:
        batches = self.context.sql(sql).collect()
        if sql.startswith("SET datafusion.execution.parquet."):
            for table in self.files.values():  # A table keeps the options that it was made with.
                self.context.deregister_table(table.quoted)
                self.execute(loading(table, table.parquet_path)[-1])
        return [
            row
            for batch in batches
            for row in zip(*(c.to_pylist() for c in batch.columns), strict=True)
        ]

    def produce(self, sql: str) -> object:
        return self.context.sql(sql).collect()

    def register(self, name: str, table: Table) -> None:
        data = table.arrow()
        batches = data.to_batches(table.layout.group_rows or BATCH_ROWS)
        self.context.register_record_batches(
            name, [batches or [pa.RecordBatch.from_pylist([], data.schema)]]
        )

    def load(self, table: Table) -> None:
        if not table.layout.parquet:
            self.register(table.quoted, table)
            return
        if writes_itself(table):
            self.register("arrow_data", table)
        else:
            table.write_parquet()
        for sql in loading(table, table.parquet_path):
            self.execute(sql)
        self.context.deregister_table("arrow_data")
        self.files[table.name] = table

    def drop(self, table: Table) -> None:
        self.context.deregister_table(table.quoted)
        self.files.pop(table.name, None)

    def script(self, case: Case) -> list[str]:
        table, run = case.table, "context.sql({}).collect()"
        lines = ["import datafusion", *table.arrow_source(), ""]
        lines += ["context = datafusion.SessionContext()", *statements_source(run, case.setup)]
        if table.layout.parquet and not writes_itself(table):
            lines += table.write_parquet_source()
        else:
            name = "arrow_data" if table.layout.parquet else table.quoted
            batches = f"arrow_data.to_batches({table.layout.group_rows or BATCH_ROWS})"
            if table.row_count == 0:
                batches = "[pa.RecordBatch.from_pylist([], arrow_data.schema)]"
            lines.append(f"context.register_record_batches({name!r}, [{batches}])")
        if table.layout.parquet:
            lines += statements_source(run, loading(table, PARQUET_PATH))
        return [
            *lines,
            "print('datafusion', datafusion.__version__)",
            *statements_source("batches = " + run, [case.sql]),
            "print([tuple(row.values()) for batch in batches for row in batch.to_pylist()])",
        ]


serve(DataFusion)
