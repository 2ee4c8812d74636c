kleene-profile 1

summary: Apache DataFusion, in memory and on Parquet
command: $PYTHON $HERE/datafusion_adapter.py
install: $HERE/install.sh engines (make targets runs it), or $PYTHON -m pip install datafusion pyarrow
bench-setup: SET datafusion.execution.parquet.pushdown_filters = false
setup: SET datafusion.execution.parquet.pushdown_filters = true
setting threads: SET datafusion.execution.target_partitions = $value
setting batch-rows: SET datafusion.execution.batch_size = ${8192|$value}

switch logical_optimizer: SET datafusion.optimizer.max_passes = ${3|0}
switch pruning: SET datafusion.execution.parquet.pruning = ${true|false}
switch page_index: SET datafusion.execution.parquet.enable_page_index = ${true|false}
switch bloom_filter: SET datafusion.execution.parquet.bloom_filter_on_read = ${true|false}
switch pushdown_filters: SET datafusion.execution.parquet.pushdown_filters = ${true|false}
switch dynamic_filters: SET datafusion.optimizer.enable_dynamic_filter_pushdown = ${true|false}
switch sort_pushdown: SET datafusion.optimizer.enable_sort_pushdown = ${true|false}

error internal: Internal error|Internal\(|PanicException|panicked
error refused: (This feature is not implemented: [^"'(\n]*|NotImplemented|SQL error: ParserError|Error during planning: [^"'(\n]*|Invalid function|RecursionLimitExceeded)

# Semantics
guards: coalesce
traits: folds-constants compares-in-38-digits
differs integer-division-by-zero decimal-division-by-zero min-remainder: Raises
differs real-division-by-zero nan: IEEE 754 gives an infinity or NaN
differs decimal-overflow cast-range cast-malformed: Raises
differs inexact-integer: The INTEGER is converted to DOUBLE
differs substr-range: Positions outside the text count differently
differs non-ascii-case: lower and upper follow Unicode
differs empty-search: The empty string is found between all characters
differs like-escape like-backslash: A backslash always escapes

# Support
incompatible compare.integer-real.exact: All that an IN, BETWEEN or CASE compares is converted to one type
unsupported in.empty: An empty list is a syntax error
incompatible collation.nocase collation.utf8-lcase: Imitated with lower(), which agrees on ASCII
unsupported collation.*: DataFusion has no collations
unsupported regexp.backtracking: The regex crate has no look-around or back-references
incompatible regexp.column-pattern regexp.invalid regexp.newline regexp.perl.non-ascii: The regex crate and PCRE2 accept and match different things
incompatible regexp_replace.groups regexp_replace.empty-match: Groups and empty matches differ
incompatible cast.real-text cast.real-decimal cast.text-boolean: The digits or the accepted words differ
incompatible divide.decimal: The result has another scale, and is truncated
incompatible *.decimal-real: DECIMAL and DOUBLE are mixed by other rules
incompatible convert(DECIMAL) -> REAL: DECIMAL and DOUBLE are mixed by other rules
incompatible remainder.real: The operands are not truncated first
incompatible type.decimal.wide arithmetic.decimal-rounded: DECIMAL past 38 digits raises rather than rounds
unsupported cast.decimal-boolean: Arrow has no such cast
unsupported regexp_like @ <36: There is no such function
unsupported like.escape* @ <44: ESCAPE is not supported
unsupported like.escape.any: The only escape character is the backslash

# Spellings
spell type -> REAL: DOUBLE
spell literal(INTEGER): $1
spell collate -> NOCASE|UTF8_LCASE: lower($1)
spell cast(BOOLEAN) -> TEXT|DECIMAL: CAST(CAST($1 AS BIGINT) AS $type)
# NULLIF gives the type that its operands are compared in.
spell nullif(INTEGER|DECIMAL, REAL|DECIMAL): CAST(NULLIF($1, $2) AS $type)
spell nullif(DECIMAL, INTEGER): CAST(NULLIF($1, $2) AS $type)
spell instr: CAST(strpos($1, $2) AS $type)
spell trim(any): btrim($1, ' ')
spell trim: btrim($1, $2)
spell regexp: ($1 ~ $2)
spell not-regexp: ($1 !~ $2)
spell iregexp: ($1 ~* $2)
spell not-iregexp: ($1 !~* $2)
spell ilike: ($1 ILIKE $2)
spell not-ilike: ($1 NOT ILIKE $2)
spell regexp_replace: regexp_replace($1, $2, $3, 'g')

include: standard
