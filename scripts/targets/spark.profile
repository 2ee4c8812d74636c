kleene-profile 1

summary: Apache Spark in local mode, on cached tables and on Parquet
command: $PYTHON $HERE/spark_adapter.py
venv: spark
install: Java 17, and $HERE/install.sh spark (make targets-spark runs it) or $PYTHON -m pip install pyspark pyarrow
start-timeout: 300
timeout: 120

setup: SET spark.sql.ansi.enabled = false
setting group-rows: SET spark.sql.inMemoryColumnarStorage.batchSize = ${10000|$value}

switch codegen: SET spark.sql.codegen.wholeStage = ${true|false}
switch subexpression_elimination: SET spark.sql.subexpressionElimination.enabled = ${true|false}
switch constraint_propagation: SET spark.sql.constraintPropagation.enabled = ${true|false}
switch parquet_pushdown: SET spark.sql.parquet.filterPushdown = ${true|false}
switch cache_pruning: SET spark.sql.inMemoryColumnarStorage.partitionPruning = ${true|false}
switch in_set: SET spark.sql.optimizer.inSetConversionThreshold = ${10|1000000}

error internal: INTERNAL_ERROR|Py4JNetworkError|ConnectionRefusedError|panic|CompileException
error refused: ^(?:AnalysisException|ParseException|UnsupportedOperationException): \[?([A-Z_.]+|.*)

# Semantics, with ANSI mode off
guards: coalesce
traits: folds-constants compares-in-38-digits backslash-escapes
differs nan: NaN is a value, above all others
differs inexact-integer: The INTEGER is converted to DOUBLE
differs cast-range cast-malformed: Gives NULL, or wraps
differs substr-range: Positions outside the text count differently
differs non-ascii-case: lower and upper follow Unicode
differs empty-search: A NULL replacement gives NULL
differs like-escape like-backslash: A backslash escapes by default, and raises before an ordinary character
differs partial-sum: A DECIMAL sum is NULL once a running total overflows

# Support
incompatible compare.integer-real.exact compare.decimal-real: All that an IN, BETWEEN or CASE compares is converted to one type
unsupported in.empty: An empty list is a syntax error
incompatible collation.nocase: Spelled UTF8_LCASE, which agrees on ASCII
incompatible regexp.column-pattern regexp.invalid regexp.newline regexp.perl.non-ascii: Java and PCRE2 accept and match different things
incompatible regexp_replace.groups regexp_replace.empty-match: Groups and empty matches differ
incompatible cast.real-text cast.text-boolean: The digits or the accepted words differ
incompatible cast.decimal-text: Without ANSI mode, a small number gets an exponent
incompatible cast.real-decimal: The digits are those of Double.toString, not always the fewest before Java 19
incompatible starts_with(UNICODE|UNICODE_CI, any): ICU searches for the prefix, and never finds one that it ignores
incompatible remainder.real: The operands are not truncated first

# Spellings
spell name: `$1`
spell type -> REAL: DOUBLE
spell type -> TEXT: STRING
spell column-definition -> NOCASE|UTF8_LCASE: $1 $type COLLATE UTF8_LCASE
spell column-definition -> RTRIM: $1 $type COLLATE UTF8_BINARY_RTRIM
spell column-definition -> UNICODE: $1 $type COLLATE UNICODE
spell column-definition -> UNICODE_CI: $1 $type COLLATE UNICODE_CI
spell collate -> BINARY: ($1 COLLATE UTF8_BINARY)
spell collate -> NOCASE|UTF8_LCASE: ($1 COLLATE UTF8_LCASE)
spell collate -> RTRIM: ($1 COLLATE UTF8_BINARY_RTRIM)
spell collate -> UNICODE: ($1 COLLATE UNICODE)
spell collate -> UNICODE_CI: ($1 COLLATE UNICODE_CI)
spell literal(INTEGER): $1L
spell divide -> INTEGER: ($1 DIV $2)
spell convert: CAST($1 AS $type)
spell cast(BOOLEAN) -> TEXT: CAST(CAST($1 AS BIGINT) AS $type)
spell cast(DECIMAL) -> INTEGER: try_cast($1 AS $type)
spell starts_with: startswith($*)
spell regexp: ($1 RLIKE $2)
spell not-regexp: ($1 NOT RLIKE $2)
spell ilike: ($1 ILIKE $2)
spell not-ilike: ($1 NOT ILIKE $2)

include: standard
