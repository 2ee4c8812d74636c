#!/usr/bin/env bash
source "$(dirname "$0")/lib.sh"

runs_cases duckdb
runs_cases_on_parquet duckdb
benchmarks duckdb
has_its_bugs duckdb "$ENGINES/kleene/engines/bin/python"
fuzzes_cleanly duckdb 2000

# A native variant's DECIMAL is compared as one.
cat >native.bench <<'END'
kleene-benchmark 1
benchmark total
rows 1000
column price DECIMAL(9,2) = uniform(1, 500)
query SELECT sum(price) FROM t
variant default
native duckdb from-first
    FROM t SELECT sum(price)
END
expect 0 kleene bench native.bench --quick --target duckdb --json
json_holds '[.results[] | select(.ns_per_row > 0)] | length == 2'

# What the set-up turns off stays off while switches are tried. The spelling is wrong only then.
cat >own.profile <<'END'
kleene-profile 1
setup: SET disabled_optimizers = 'join_order'
spell abs: CASE WHEN current_setting('disabled_optimizers') LIKE '%join_order%' THEN 9 ELSE $1 END
include: duckdb
END
expect 1 kleene query --target own.profile --check --json 'SELECT abs(1)'
file=$(json .check.file)
expect 1 kleene replay "$file" --target own.profile --json
json_holds '.findings[0].blame == "core"'
