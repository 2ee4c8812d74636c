/* `kleene query`: one SELECT, on a CSV file or on nothing. */
#include "harness/cli/json.h"
#include "harness/cli/options.h"
#include "harness/cli/output.h"
#include "harness/query/check.h"
#include "harness/query/explain.h"
#include "harness/query/result.h"
#include "harness/query/source.h"
#include "harness/targets/dialect.h"

typedef struct {
    QuerySource source;
    Target *target;
    Answer answer;
} Querying;

/* Fails with the reason if the query cannot be sent. */
static Status try_translation(const Invocation *call, const Target *target, const Dataset *table,
                              const Select *select, Arena *arena, Error *err)
{
    const Schema *schema = table ? &table->schema : NULL;
    Translation translation;
    TRY(dialect_result(arena, schema, select, &translation.result, err));
    Status status = profile_accepts(target->profile, table, select, err);
    if (status == STATUS_UNSUPPORTED) {
        return error_set(err, status, "not sent, since %s's profile rules it out: %s", target->name,
                         err->message);
    }
    TRY(status);
    if (option_given(call, "explain")) {
        TRY(dialect_select(target->profile, arena, schema, select, &translation, err));
        cli_note("sent to %s: %.*s", target->name, TEXT_ARGS(translation.sql));
    }
    return STATUS_OK;
}

static Status prepare_target(const Invocation *call, Target *target, QuerySource *source,
                             Error *err)
{
    const Dataset *table = source->has_table ? &source->table : NULL;
    if (target->profile && table) {
        /* Not every engine takes a path as a table's name. */
        source->select->table = source->table.schema.name = text_of("t");
    }
    if (target->profile) {
        Arena arena = {0};
        Status status = try_translation(call, target, table, source->select, &arena, err);
        arena_release(&arena);
        TRY(status);
    }
    TRY(target->methods->configure(target, &call->settings, 0, err));
    return table ? target->methods->load(target, table, err) : STATUS_OK;
}

static Status query(Invocation *call, Querying *querying, Error *err)
{
    QuerySource *source = &querying->source;
    Answer *answer = &querying->answer;
    TRY(query_source_read(call, source, err));
    TRY(target_open(&(TargetOptions){.name = call->target, .fault = call->fault}, &querying->target,
                    err));
    Target *target = querying->target;
    if (option_given(call, "explain") && !target->profile && !reference_target_engine(target)) {
        return error_set(err, STATUS_INVALID, "--explain cannot see the plans of another build");
    }
    TRY(prepare_target(call, target, source, err));

    TargetQuery query = {.sql = buffer_text(&source->sql), .select = source->select};
    TRY(target->methods->query(target, &query, answer, err));
    if (answer->kind == ANSWER_REFUSED) {
        const Error *why =
            answer->unsorted.status != STATUS_OK ? &answer->unsorted : &answer->error;
        return query_source_fail(call, source, why, err);
    }
    const Counters *counters = answer->kind == ANSWER_ROWS ? &answer->result.counters : NULL;
    if (answer->kind == ANSWER_ROWS) {
        TRY(result_show(call, &answer->result.rows, err));
        json_object_set_new(call->result, "counters",
                            answer->instrumented ? json_of_counters(counters) : json_object());
    }
    if (option_given(call, "check")) {
        Case c = {.table = source->has_table ? &source->table : NULL,
                  .select = source->select,
                  .settings = call->settings};
        TRY(query_check(call, target, &c, answer, err));
    }
    if (option_given(call, "explain") && !target->profile) {
        TRY(explain_query(call, target, &query, counters, err));
    }
    return answer->kind == ANSWER_ROWS ? STATUS_OK
                                       : query_source_fail(call, source, &answer->error, err);
}

static Status run(Invocation *call, Error *err)
{
    Querying querying = {0};
    Status status = query(call, &querying, err);
    if (querying.target) {
        querying.target->methods->close(querying.target);
    }
    query_result_release(&querying.answer.result);
    query_source_release(&querying.source);
    return status;
}

static const Option options[] = {
    {"check", NULL, "Compare the answer with SQLite's; a wrong one exits 1"},
    {"explain", NULL,
     "Show the plan and what each rewrite saved; for another engine, the SQL sent"},
    {0},
};

const Command command_query = {
    .name = "query",
    .summary = "Run one query, on a CSV file or on nothing",
    .operands = "SQL",
    .description = "Runs one SELECT. FROM 'orders.csv' reads that file, guessing its encoding, "
                   "delimiter, header and types. With - for SQL, the query is read from standard "
                   "input.\n\n"
                   "Rows come as a table on a terminal and as CSV in a pipe. With --check, a wrong "
                   "answer leaves a case file under --out.",
    .examples = "kleene query \"SELECT NULL AND FALSE, 1 IN (2, NULL)\"\n"
                "kleene query \"SELECT * FROM 'orders.csv' WHERE total > 10\" --check --explain",
    .options = options,
    .takes = TAKES_CSV | TAKES_TARGET | TAKES_SET | TAKES_FAULT | TAKES_OUT | TAKES_JSON,
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
