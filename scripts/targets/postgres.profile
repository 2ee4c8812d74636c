kleene-profile 1

summary: PostgreSQL at the connection string in KLEENE_POSTGRES, on temporary tables
command: $PYTHON $HERE/postgres_adapter.py
install: $HERE/install.sh engines (make targets runs it), or $PYTHON -m pip install 'psycopg[binary]'; and set KLEENE_POSTGRES, as in 'host=localhost dbname=test'

# No name can then mean a table of the user's.
setup: SET search_path = pg_temp
setup: SET standard_conforming_strings = on
setup: SET extra_float_digits = 3
setup: SET statement_timeout = '10min'
spell create: CREATE TEMPORARY TABLE $1 ($2)
spell drop: DROP TABLE IF EXISTS pg_temp.$1

switch jit: SET jit = ${DEFAULT|off}
switch constraint_exclusion: SET constraint_exclusion = ${DEFAULT|off}

# The adapter puts the SQLSTATE first.
error internal: \[(XX...|57P..|08...|connection)\]
error refused: \[(?:0A|42|54)...\] ([^"':(\n]*)

# Semantics
guards: coalesce
traits: folds-constants
differs integer-division-by-zero decimal-division-by-zero real-division-by-zero: Raises
differs real-overflow decimal-overflow cast-range cast-malformed: Raises
differs nan: NaN is a value, above all others
differs inexact-integer: The INTEGER is converted to double precision
differs substr-range: Positions outside the text count differently
differs empty-search: A NULL replacement gives NULL
differs like-escape like-backslash: A backslash escapes by default, and may not come last

# Support
incompatible compare.integer-real.exact compare.decimal-real: All that an IN, BETWEEN or CASE compares is converted to one type
unsupported in.empty: An empty list is a syntax error
incompatible collation.nocase collation.utf8-lcase: Imitated with lower(), which agrees on ASCII
unsupported collation.*: Such a collation would have to be created
incompatible regexp.column-pattern regexp.invalid regexp.newline regexp.perl regexp.backtracking: POSIX and PCRE2 accept and match different things
incompatible regexp_replace*: POSIX takes the longest match, and groups are written \1
incompatible cast.real-text cast.real-decimal cast.text-boolean: The digits or the accepted words differ
incompatible nullif(INTEGER, REAL|DECIMAL): The result has the type that the operands are compared in
incompatible divide.decimal arithmetic.decimal-rounded: numeric has no fixed scale
unsupported remainder.real: There is no % on double precision

# Spellings. All text is given the collation "C", whatever the database's.
spell type -> TEXT: TEXT
spell column-definition -> TEXT BINARY: $1 $type COLLATE "C"
spell literal(TEXT): ($1 COLLATE "C")
spell null(TEXT): (CAST(NULL AS $type) COLLATE "C")
spell cast(BOOLEAN) -> TEXT: (CAST(CAST($1 AS INTEGER) AS $type) COLLATE "C")
spell cast -> TEXT: (CAST($1 AS $type) COLLATE "C")
spell collate -> NOCASE|UTF8_LCASE: lower($1)
spell literal(REAL): CAST('$1' AS $type)
spell cast(BOOLEAN) -> !BOOLEAN: CAST(CAST($1 AS INTEGER) AS $type)
spell cast(!BOOLEAN) -> BOOLEAN: ($1 <> 0)
spell cast(REAL|DECIMAL) -> INTEGER: CAST(trunc($1) AS $type)
spell convert: CAST($1 AS $type)
# substr takes 32 bits. Rows where a position is past 2^30 go unchecked.
spell substr(any, any): substr($1, CAST($2 % 1073741824 AS INTEGER))
spell substr: substr($1, CAST($2 % 1073741824 AS INTEGER), CAST($3 % 1073741824 AS INTEGER))
spell regexp: ($1 ~ $2)
spell not-regexp: ($1 !~ $2)
spell iregexp: ($1 ~* $2)
spell not-iregexp: ($1 !~* $2)
spell ilike: ($1 ILIKE $2)
spell not-ilike: ($1 NOT ILIKE $2)
spell regexp_like: ($1 ~ $2)
spell regexp_replace: regexp_replace($1, $2, $3, 'g')
spell min(BOOLEAN): bool_and($1)
spell max(BOOLEAN): bool_or($1)

include: standard
