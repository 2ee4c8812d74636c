kleene-profile 1

summary: Polars' SQL, in memory and on Parquet
command: $PYTHON $HERE/polars_adapter.py
install: $HERE/install.sh engines (make targets runs it), or $PYTHON -m pip install polars pyarrow

# Polars has two engines. Cases with the default `selection` run on the streaming one.
setting selection @ >=1.23: SET engine = ${streaming|in-memory}
switch predicate_pushdown projection_pushdown simplify_expression slice_pushdown comm_subexpr_elim cluster_with_columns check_order_observe fast_projection sort_collapse: SET off = '$off'

error internal: PanicException|internal error
error refused: (SQLInterfaceError: array element|LIKE/ILIKE pattern must be a string literal)
error refused @ <1.44: unexpected value while building Series
error refused: (dynamic pattern length) in .* is not supported yet
error refused: ((?:SQLInterfaceError|SQLSyntaxError): [^"'(\n]*)

# Semantics
guards:
traits: folds-constants compares-in-38-digits
differs real-division-by-zero nan: IEEE 754 gives an infinity or NaN
differs decimal-division-by-zero decimal-overflow cast-range cast-malformed min-remainder: Raises
differs inexact-integer: The INTEGER is converted to DOUBLE
differs substr-range: Positions outside the text count differently
differs non-ascii-case: lower and upper follow Unicode
differs empty-search: The empty string is found between all characters

# Support
incompatible compare.integer-real.exact compare.decimal-real: All that an IN, BETWEEN or CASE compares is converted to one type
unsupported in.empty: An empty list is a syntax error
incompatible collation.nocase collation.utf8-lcase: Imitated with lower(), which agrees on ASCII
unsupported collation.*: Polars has no collations
unsupported regexp.backtracking: The regex crate has no look-around or back-references
incompatible regexp.invalid regexp.newline regexp.perl.non-ascii: The regex crate and PCRE2 accept and match different things
incompatible regexp_replace.groups regexp_replace.empty-match: Groups and empty matches differ
incompatible cast.real-text cast.real-decimal cast.text-boolean cast.decimal-real: The digits or the accepted words differ
unsupported like.escape*: ESCAPE is not supported
incompatible divide.decimal arithmetic.decimal-rounded: The result has another scale
incompatible cast.decimal-decimal cast.text-decimal: Ties round to even
incompatible type.decimal.wide: DECIMAL past 38 digits raises rather than rounds
unsupported regexp.column-pattern: A pattern must be a literal
unsupported regexp(any, !literal): A pattern must be a literal
unsupported not-regexp(any, !literal): A pattern must be a literal
unsupported trim(any, !literal): The characters must be a literal
incompatible remainder.real: The operands are not truncated first
incompatible divide(any, constant) -> REAL: Multiplies by the reciprocal, on purpose (pola-rs/polars#20038)

# Support that came later. The bounds are the first releases that were seen to have it.
incompatible divide.integer remainder.integer @ <2: The quotient is rounded down, as in Python
incompatible multiply.decimal branches.decimal @ <2: The result has the operands' scale or precision
unsupported remainder.decimal @ <2: There is no % on DECIMAL
incompatible cast.decimal-integer @ <2.2: The cast rounds
unsupported in.expression @ <1.44: An item must be a literal
unsupported in(DECIMAL, any...) @ <1.40: An item cannot be a CAST
unsupported not-in(DECIMAL, any...) @ <1.40: An item cannot be a CAST
unsupported like.column-pattern @ <2.2: A pattern must be a literal
unsupported regexp_replace* @ <2.2: There is no such function

# Spellings
spell type -> REAL: DOUBLE
spell collate -> NOCASE|UTF8_LCASE: lower($1)
spell divide -> INTEGER: ($1 // $2)
spell regexp_replace: regexp_replace($1, $2, $3, 'g')
spell null(compared): NULL
spell cast(BOOLEAN) -> TEXT|DECIMAL: CAST(CAST($1 AS BIGINT) AS $type)
spell instr: CAST(strpos($1, $2) AS $type)
spell regexp: ($1 ~ $2)
spell not-regexp: ($1 !~ $2)
spell iregexp: ($1 ~* $2)
spell not-iregexp: ($1 !~* $2)
spell ilike: ($1 ILIKE $2)
spell not-ilike: ($1 NOT ILIKE $2)

include: standard
