kleene-profile 1

# Every construct, spelled as standard SQL or as most engines spell it. Other profiles include this
# one last, and the first line that matches counts. docs/your-engine.md explains each keyword.

unsupported fail_on tick costly splitmix_bucket: Only Kleene has this function
unsupported random*: Its calls cannot be counted in another engine
unsupported setting.*: Only Kleene's engine is fuzzed under this setting

# Statements. $1 is the table, and $2 the list of its columns or rows.
spell create: CREATE TABLE $1 ($2)
spell insert: INSERT INTO $1 VALUES $2
spell drop: DROP TABLE IF EXISTS $1
spell name: "$1"
spell sort-key: $1 $2 NULLS $3

# Add a line for each collation that a column can have, and one for `collate`.
spell column-definition -> BINARY: $1 $type

spell type -> BOOLEAN: BOOLEAN
spell type -> INTEGER: BIGINT
spell type -> REAL: DOUBLE PRECISION
spell type -> TEXT: VARCHAR
spell type -> DECIMAL: DECIMAL($precision, $scale)

# A bare 1 has 32 bits in most engines, which matters unless it is only compared.
spell literal(INTEGER compared): $1
spell literal(INTEGER): CAST($1 AS $type)
spell literal(DECIMAL): CAST('$1' AS $type)
spell literal: $1
spell null: CAST(NULL AS $type)
spell infinity: CAST('Infinity' AS $type)
spell negative-infinity: CAST('-Infinity' AS $type)
spell negative-zero: CAST('-0.0' AS $type)

spell and: ($*)
spell or: ($*)
spell not: (NOT $1)
spell equal: ($1 = $2)
spell not-equal: ($1 <> $2)
spell less: ($1 < $2)
spell less-equal: ($1 <= $2)
spell greater: ($1 > $2)
spell greater-equal: ($1 >= $2)
spell is-null: ($1 IS NULL)
spell is-not-null: ($1 IS NOT NULL)
spell is-true: ($1 IS TRUE)
spell is-not-true: ($1 IS NOT TRUE)
spell is-false: ($1 IS FALSE)
spell is-not-false: ($1 IS NOT FALSE)
spell is-distinct: ($1 IS DISTINCT FROM $2)
spell is-not-distinct: ($1 IS NOT DISTINCT FROM $2)
spell in: ($1 IN ($rest))
spell not-in: ($1 NOT IN ($rest))
spell between: ($1 BETWEEN $2 AND $3)
spell not-between: ($1 NOT BETWEEN $2 AND $3)
spell like(any, any): ($1 LIKE $2)
spell like: ($1 LIKE $2 ESCAPE $3)
spell not-like(any, any): ($1 NOT LIKE $2)
spell not-like: ($1 NOT LIKE $2 ESCAPE $3)
spell regexp: regexp_like($1, $2)
spell not-regexp: (NOT regexp_like($1, $2))

# These have no spelling here. With one, ilike and not-ilike stand in for `lower(s) LIKE 'a%'`, and
# iregexp and not-iregexp for `lower(s) REGEXP 'a'` and `s REGEXP '(?i)a'`. $1 is s.

spell case: (CASE $* END)
spell simple-case: (CASE $* END)
spell coalesce: COALESCE($*)
spell nullif: NULLIF($1, $2)
spell cast: CAST($1 AS $type)

# Where Kleene converts by itself: a branch to the common type, and an operand to REAL.
spell convert: $1

spell add: ($1 + $2)
spell subtract: ($1 - $2)
spell multiply: ($1 * $2)
spell divide: ($1 / $2)
spell remainder: ($1 % $2)
spell negate: (- $1)
spell plus: $1
spell concat: ($1 || $2)

spell abs: abs($1)
spell length: CAST(length($1) AS $type)
spell instr: CAST(position($2 IN $1) AS $type)
spell lower: lower($1)
spell upper: upper($1)
spell substr: substr($*)
spell trim(any): trim(BOTH ' ' FROM $1)
spell trim: trim(BOTH $2 FROM $1)
spell replace: replace($*)
spell starts_with: starts_with($*)
spell regexp_like: regexp_like($*)
spell regexp_replace: regexp_replace($*)

spell count(): count(*)
spell count: count($1)
spell sum: sum($1)
spell min: min($1)
spell max: max($1)
