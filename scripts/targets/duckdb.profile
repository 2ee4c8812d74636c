kleene-profile 1

summary: DuckDB, in memory and on Parquet
command: $PYTHON $HERE/duckdb_adapter.py
install: $HERE/install.sh engines (make targets runs it), or $PYTHON -m pip install duckdb pyarrow
setting threads: SET threads = $value

# Constant folding comes last: the others build on it, so turning it off cures their bugs too.
switch filter_pullup filter_pushdown empty_result_pullup regex_range in_clause unused_columns statistics_propagation common_subexpressions common_aggregate column_lifetime limit_pushdown row_group_pruner top_n compressed_materialization reorder_filter late_materialization sum_rewriter aggregate_function_rewriter aggregate_reuse projection_pullup projection_placement type_pushdown scalar_fn_pushdown redundant_order_keys expression_rewriter: SET disabled_optimizers = '$off'

error internal: INTERNAL Error|FATAL Error|InternalException|FatalException
error refused: ((?:Binder|Parser|Catalog|Not implemented) Error: [^"'(\n]*|Invalid escape string)

# Semantics
guards: coalesce
traits: folds-constants compares-in-38-digits
differs real-division-by-zero nan: IEEE 754 gives an infinity or NaN
differs integer-division-by-zero decimal-division-by-zero @ >=2: Raises
differs real-overflow @ <1.1: Raises
differs min-remainder decimal-overflow cast-range: Raises
differs cast-malformed: Raises, or rounds a fraction
differs inexact-integer: The INTEGER is converted to DOUBLE
differs substr-range: Positions outside the text count differently
differs non-ascii-case: lower and upper follow Unicode
differs empty-search: A NULL replacement gives NULL
differs like-escape: Raises on an escape character that comes last

# Support
incompatible compare.integer-real.exact: All that an IN, BETWEEN or CASE compares is converted to one type
unsupported in.empty: An empty list is a syntax error, or gives NULL for NULL
unsupported collation.rtrim: DuckDB has no such collation
unsupported collation.unicode collation.unicode-ci: These need the ICU extension and a locale
incompatible collate.non-ascii: DuckDB's NOCASE lowers each character by itself, beyond ASCII too
unsupported starts_with.collated: starts_with takes no collation
unsupported regexp.backtracking: RE2 has no look-around or back-references
incompatible regexp.column-pattern regexp.invalid regexp.newline: RE2 and PCRE2 accept and match different things
incompatible regexp_replace.groups regexp_replace.empty-match: Groups are written \1, and empty matches differ
incompatible cast.real-text cast.real-decimal cast.text-boolean cast.decimal-text: The digits or the accepted words differ
incompatible divide.decimal: The result is DOUBLE
incompatible *.decimal-real: DECIMAL to DOUBLE is not correctly rounded
incompatible convert(DECIMAL) -> REAL: DECIMAL to DOUBLE is not correctly rounded
incompatible remainder.real: The operands are not truncated first
incompatible type.decimal.wide arithmetic.decimal-rounded: DECIMAL past 38 digits raises rather than rounds

# Spellings
spell type -> REAL: DOUBLE
spell column-definition -> NOCASE|UTF8_LCASE: $1 $type COLLATE NOCASE
spell collate -> NOCASE|UTF8_LCASE: ($1 COLLATE NOCASE)
spell collate -> BINARY: ($1 COLLATE C)
spell divide -> INTEGER: ($1 // $2)
# DuckDB does not widen a DECIMAL past 18 digits by itself.
spell add -> DECIMAL: CAST(CAST($1 AS $type) + $2 AS $type)
spell subtract -> DECIMAL: CAST(CAST($1 AS $type) - $2 AS $type)
spell multiply -> DECIMAL: CAST(CAST(1 AS DECIMAL(19, 0)) * $1 * $2 AS $type)
spell cast(REAL|DECIMAL) -> INTEGER: CAST(trunc($1) AS $type)
spell cast(BOOLEAN) -> TEXT: CAST(CAST($1 AS BIGINT) AS $type)
spell length: length($1)
spell instr: instr($1, $2)
spell regexp: regexp_matches($1, $2)
spell not-regexp: (NOT regexp_matches($1, $2))
spell iregexp: regexp_matches($1, $2, 'i')
spell not-iregexp: (NOT regexp_matches($1, $2, 'i'))
spell ilike: ($1 ILIKE $2)
spell not-ilike: ($1 NOT ILIKE $2)
spell regexp_like: regexp_matches($1, $2)
spell regexp_replace: regexp_replace($1, $2, $3, 'g')

include: standard
