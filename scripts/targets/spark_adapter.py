"""Spark in local mode on loopback, on cached tables or on Parquet. With --comet, through Comet."""

import importlib.metadata
import os
import sys
from pathlib import Path

from pyspark import SparkContext
from pyspark.sql import SparkSession

from kleene_adapter import LAYOUT, Adapter, Case, Rows, Table, serve
from kleene_table import PARQUET_PATH, quote_name, statements_source

CONFIGURATION = {
    "spark.master": "local[1]",
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.driver.host": "127.0.0.1",
    "spark.ui.enabled": "false",
    "spark.ui.showConsoleProgress": "false",
    "spark.log.level": "OFF",
    "spark.sql.shuffle.partitions": "1",
}


def comet_jar() -> Path:
    """The one in KLEENE_COMET_JAR, or else the one that `make targets-spark` fetched."""
    chosen = os.environ.get("KLEENE_COMET_JAR")
    jars = [Path(chosen)] if chosen else sorted(Path(sys.prefix).glob("jars/comet-*.jar"))
    if not jars or not jars[-1].is_file():
        sys.exit("Comet's jar is missing")
    return jars[-1].resolve()


def comet_configuration(jar: Path) -> dict[str, str]:
    return {
        "spark.driver.extraClassPath": str(jar),
        "spark.plugins": "org.apache.spark.CometPlugin",
        "spark.shuffle.manager": "org.apache.spark.sql.comet.execution.shuffle.CometShuffleManager",
        "spark.comet.sparkToColumnar.enabled": "true",  # Or cached tables would stay with Spark.
        "spark.memory.offHeap.enabled": "true",
        "spark.memory.offHeap.size": "1g",
    }


def loading(table: Table, path: object) -> list[str]:
    """The statements that make `table` from pyarrow's file."""
    name = quote_name(table.name, "`")
    columns = table.create[table.create.index(" (", len("CREATE TABLE ") + len(table.name)) :]
    file = str(path).replace("\\", "\\\\").replace("'", "\\'")
    view = f"CREATE TEMPORARY VIEW {name}{columns} USING parquet OPTIONS (path '{file}')"
    return [view] if table.layout.parquet else [view, f"CACHE LAZY TABLE {name}"]


class Spark(Adapter):
    settings = LAYOUT
    in_process = False

    def __init__(self) -> None:
        self.configuration = dict(CONFIGURATION)
        self.version = importlib.metadata.version("pyspark")
        if "--comet" in sys.argv:
            jar = comet_jar()
            self.configuration |= comet_configuration(jar)
            self.version = f"{jar.stem.rpartition('_')[2].partition('-')[2]} (Spark {self.version})"
        scratch = os.environ["TMPDIR"]
        os.chdir(scratch)  # Spark makes its warehouse in the working folder.
        os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
        os.environ["SPARK_LOCAL_DIRS"] = scratch
        os.environ["JDK_JAVA_OPTIONS"] = f'"-Djava.io.tmpdir={scratch}"'
        self.spark = SparkSession.builder.config(map=self.configuration).getOrCreate()

    def execute(self, sql: str) -> Rows:
        rows: Rows = self.spark.sql(sql).collect()
        return rows

    def produce(self, sql: str) -> object:
        return self.spark.sql(sql).write.format("noop").mode("overwrite").save()

    def load(self, table: Table) -> None:
        table.write_parquet()
        for sql in loading(table, table.parquet_path):
            self.execute(sql)

    def drop(self, table: Table) -> None:
        self.execute(f"DROP VIEW IF EXISTS {quote_name(table.name, '`')}")

    def script(self, case: Case) -> list[str]:
        statements = case.setup + loading(case.table, PARQUET_PATH)
        return [
            "from pyspark.sql import SparkSession",
            *case.table.arrow_source(with_path=True),
            *case.table.write_parquet_source(),
            "",
            "spark = SparkSession.builder.config(map={",
            *(f"    {name!r}: {value!r}," for name, value in self.configuration.items()),
            "}).getOrCreate()",
            *statements_source("spark.sql({})", statements),
            "print('spark', spark.version)",
            *statements_source("print([tuple(r) for r in spark.sql({}).collect()])", [case.sql]),
        ]


serve(Spark)

# The JVM's CPU time is counted only if it is waited for. It holds nothing that needs saving.
if jvm := getattr(SparkContext._gateway, "proc", None):
    jvm.kill()
    jvm.wait()
