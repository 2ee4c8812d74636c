#!/usr/bin/env bash
# `kleene list`, --help, and the page that is made from the function table.
source "$(dirname "$0")/lib.sh"

lists() {
    expect 0 kleene list "$1" --json
    json_holds "all(.items[]; .name | length > 0) and any(.items[]; $2)"
    local count
    count=$(json '.items | length')
    expect 0 kleene list "$1"
    (($(wc -l <"$STDOUT") == count + 2)) || fail "not a line for each of $count items"
}

lists rewrites '.name == "cse" and .default == "lazy" and .counter == "rows_reused"'
lists settings '.name == "ansi" and .values == "off, on"'
lists functions '.name == "random" and .volatile == "yes"'
lists features '.name == "case.simple"'
lists faults '.name == "prune-byte-order" and .blame == "pruning"'
lists targets '.name == "duckdb"'
lists benchmarks '.name | startswith("fusion")'

expect 2 kleene list fault
stderr_has "did you mean 'faults'?"
expect 2 kleene list --json
json_holds '.error | contains("rewrites|")'

expect 0 kleene --help
for command in run fuzz replay query bench gate report list probe serve; do
    stdout_has "  $command "
done
expect 0 kleene list --help
stdout_has "Usage: kleene list"
expect 2 kleene fuz
stderr_has "did you mean 'fuzz'?"
expect 0 kleene --version
stdout_has SQLite
stdout_has ICU

expect 0 "$(dirname "$KLEENE")/manual" functions
diff "$ROOT/docs/functions.md" "$STDOUT" || fail "out of date: run 'make docs/functions.md'"
