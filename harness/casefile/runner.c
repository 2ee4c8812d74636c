#include "harness/casefile/runner.h"

#include "harness/casefile/database.h"
#include "harness/casefile/error_pattern.h"
#include "harness/casefile/plain_sqlite.h"
#include "harness/casefile/results.h"
#include "harness/fuzz/check.h"
#include "oracle/typing.h"

#include <jansson.h>

typedef struct {
    const Script *script;
    Target *target;
    Database *database;
    Checker *checker; /* Opened when first needed. */
    json_t *labels;   /* The hash of the first answer under each. */

    /* Of the record in hand. */
    Outcome outcome;
    bool checks_nothing;
    Case c;
    Check check;
    Answer answer;
    Answer second_opinion;
    Error problem;
} Runner;

static void fail(Runner *runner, VerdictKind kind, const char *reason)
{
    runner->outcome.kind = OUTCOME_FAILED;
    runner->outcome.failure = verdict_kind_name(kind);
    runner->outcome.reason = reason;
}

static void skip(Runner *runner, const char *reason)
{
    runner->outcome.kind = OUTCOME_SKIPPED;
    runner->outcome.reason = reason;
}

static bool stops_the_run(Status status)
{
    return status == STATUS_NO_MEMORY || status == STATUS_IO || status == STATUS_UNAVAILABLE;
}

static bool is_foreign(const Runner *runner)
{
    return runner->target->profile != NULL;
}

/* SQLite runs what the type rules refuse, so a bare `error` is no sign that a file meant that. */
static void judge_error(Runner *runner, const Error *error, bool worded_by_kleene)
{
    const Record *record = runner->outcome.record;
    bool matches = error_pattern_matches(record->error_pattern, error->message);
    bool meant = record->expects_error && record->error_pattern.length > 0 && matches;
    runner->outcome.error = error;
    if (error->status == STATUS_UNSUPPORTED || (error->status == STATUS_MISTYPED && !meant)) {
        skip(runner, error->message);
    } else if (error->status == STATUS_INTERNAL) {
        fail(runner, VERDICT_BROKE, "the engine broke");
    } else if (!record->expects_error) {
        fail(runner, VERDICT_UNEXPECTED_ERROR, "unexpected error");
    } else if (!matches && worded_by_kleene) {
        fail(runner, VERDICT_UNEXPECTED_ERROR, "the error is not the one expected");
    }
}

static Status run_statement(Runner *runner, Error *err)
{
    const Record *record = runner->outcome.record;
    Status status = database_execute(runner->database, record, &runner->problem);
    if (stops_the_run(status)) {
        *err = runner->problem;
        return status;
    }
    if (status != STATUS_OK) {
        judge_error(runner, &runner->problem, true);
    } else if (record->expects_error) {
        fail(runner, VERDICT_MISSED_ERROR, "the expected error did not come");
    } else if (record->results.length > 0) {
        skip(runner, "only a single SELECT gives rows");
    } else {
        runner->checks_nothing = true;
    }
    /* The target saw none of it. */
    runner->checks_nothing |= is_foreign(runner) && runner->outcome.kind == OUTCOME_PASSED;
    return STATUS_OK;
}

static bool lists_rows(const Record *record)
{
    return record->expects_rows && (record->has_results || record->label.length == 0);
}

/* Whether the record's own text accepts these rows; NULL stands for an error. */
static Status record_accepts(const Record *record, const Dataset *rows, bool *accepts, Error *err)
{
    *accepts = record->expects_error == !rows;
    return rows && lists_rows(record) ? results_match(record, rows, accepts, err) : STATUS_OK;
}

static Status judge_label(Runner *runner, const Dataset *rows, Error *err)
{
    const Record *record = runner->outcome.record;
    char hash[RESULTS_HASH_SIZE];
    TRY(results_hash(record, rows, hash, err));
    const json_t *first =
        json_object_getn(runner->labels, record->label.bytes, record->label.length);
    if (!first) {
        runner->checks_nothing = !lists_rows(record);
        if (json_object_setn_new(runner->labels, record->label.bytes, record->label.length,
                                 json_string(hash)) != 0) {
            return error_no_memory(err);
        }
    } else if (strcmp(json_string_value(first), hash) != 0) {
        fail(runner, VERDICT_WRONG_ROWS, "an earlier query with this label gave other rows");
    }
    return STATUS_OK;
}

static Status judge_rows(Runner *runner, const Dataset *rows, Error *err)
{
    const Record *record = runner->outcome.record;
    bool accepted;
    TRY(record_accepts(record, rows, &accepted, err));
    runner->outcome.rows = rows;
    if (record->expects_error) {
        fail(runner, VERDICT_MISSED_ERROR, "the expected error did not come");
    } else if (record->types.length > 0 && record->types.length != rows->schema.column_count) {
        fail(runner, VERDICT_WRONG_TYPE, "the result does not have a column for each type letter");
    } else if (!accepted) {
        fail(runner, VERDICT_WRONG_ROWS, "wrong result");
    }
    return STATUS_OK;
}

static Status open_checker(Runner *runner, Error *err)
{
    return runner->checker ? STATUS_OK : checker_open(&runner->checker, err);
}

/* Whether the record accepts the oracle's answer to the query last checked. */
static Status oracle_passes(Runner *runner, bool *passes, bool *must_raise, Error *err)
{
    const char *raises = NULL;
    Dataset *rows = &runner->second_opinion.result.rows;
    TRY(check_expected(runner->checker, &runner->check, rows, &raises, err));
    *must_raise = raises != NULL;
    return record_accepts(runner->outcome.record, raises ? NULL : rows, passes, err);
}

/* Whether the language allows the target's answer. Kleene's engine is allowed only errors that it
 * must raise whatever the settings: a file's rows also say that guards hold. */
static Status oracle_allows(Runner *runner, bool *allows, Error *err)
{
    *allows = false;
    if (runner->answer.kind == ANSWER_REFUSED) {
        Arena arena = {0};
        TypedSelect typed;
        const Schema *schema = runner->c.table ? &runner->c.table->schema : NULL;
        *allows = type_select(&arena, schema, runner->c.select, &typed, err) == STATUS_INVALID;
        arena_release(&arena);
        return STATUS_OK;
    }
    TRY(open_checker(runner, err));
    Status status = check_answer(runner->checker, runner->target, &runner->c, &runner->answer, 0,
                                 &runner->check, err);
    if (status != STATUS_OK || runner->check.verdict.kind != VERDICT_AGREES) {
        return stops_the_run(status) ? status : STATUS_OK;
    }
    if (runner->answer.kind == ANSWER_ROWS || is_foreign(runner)) {
        *allows = true;
        return STATUS_OK;
    }
    bool ignored;
    return runner->c.settings.values[SETTING_ANSI] ? STATUS_OK
                                                   : oracle_passes(runner, &ignored, allows, err);
}

/* A failure becomes a skip only if both sides are shown to be right: the target by the oracle,
 * and the file by the engine that it was written for. */
static Status excuse(Runner *runner, Error *err)
{
    const Record *record = runner->outcome.record;
    bool allowed;
    TRY(oracle_allows(runner, &allowed, err));
    bool passes = false;
    if (allowed && is_foreign(runner)) {
        Answer *ours = &runner->second_opinion;
        TRY(database_query(runner->database, record->sql, ours, err));
        TRY(record_accepts(record, ours->kind == ANSWER_ROWS ? &ours->result.rows : NULL, &passes,
                           err));
        if (passes) {
            skip(runner, "the target's profile allows its other answer");
            return STATUS_OK;
        }
    }
    if (allowed && lists_rows(record) && !runner->script->is_native) {
        TRY(plain_sqlite_passes(record, runner->c.table, &passes, err));
    }
    if (passes) {
        skip(runner, "the file has SQLite's answer, and the language allows or demands another");
    }
    return STATUS_OK;
}

static Status run_listed_query(Runner *runner, Error *err)
{
    const Record *record = runner->outcome.record;
    Target *target = runner->target;
    Answer *answer = &runner->answer;
    TargetQuery query = {.sql = record->sql, .select = runner->c.select};
    TRY(target->methods->query(target, &query, answer, err));
    if (answer->kind == ANSWER_BROKE) {
        runner->outcome.error = &answer->error;
        fail(runner, VERDICT_BROKE, "the engine broke");
        return STATUS_OK;
    }
    if (answer->kind == ANSWER_ROWS) {
        TRY(judge_rows(runner, &answer->result.rows, err));
    } else {
        judge_error(runner, &answer->error, !is_foreign(runner));
    }
    if (runner->outcome.kind == OUTCOME_PASSED && record->label.length > 0) {
        return judge_label(runner, &answer->result.rows, err);
    }
    bool is_about_listing = lists_rows(record) || (is_foreign(runner) && !record->expects_rows);
    return runner->outcome.kind == OUTCOME_FAILED && is_about_listing ? excuse(runner, err)
                                                                      : STATUS_OK;
}

/* The oracle judges the target. The listed answer must be a right one too, so that a file which
 * says something false never passes. */
static Status run_oracle_query(Runner *runner, Error *err)
{
    const Check *check = &runner->check;
    TRY(open_checker(runner, err));
    Status status = check_case(runner->checker, runner->target, &runner->c,
                               CHECK_TABLE_LOADED | CHECK_PROJECTION, &runner->check, err);
    if (status == STATUS_LIMIT) {
        skip(runner, err->message);
        return STATUS_OK;
    }
    TRY(status);
    if (check->verdict.kind == VERDICT_REFUSED && is_foreign(runner)) {
        skip(runner, check->verdict.reason);
        return STATUS_OK;
    }
    const Answer *answer = check->answer;
    if (answer && check->form == FORM_QUERY && answer->kind == ANSWER_ROWS) {
        runner->outcome.rows = &answer->result.rows;
    }
    if (check->verdict.kind != VERDICT_AGREES) {
        fail(runner, check->verdict.kind, check->verdict.reason);
        return STATUS_OK;
    }
    const Record *record = runner->outcome.record;
    bool passes = is_foreign(runner) || (!record->expects_rows && !record->expects_error);
    if (!passes) {
        TRY(record_accepts(record, runner->outcome.rows, &passes, err));
    }
    bool ignored;
    if (!passes) {
        TRY(oracle_passes(runner, &passes, &ignored, err));
    }
    if (!passes) {
        fail(runner, VERDICT_WRONG_ROWS,
             "the listed answer is neither the engine's nor the oracle's");
    }
    return STATUS_OK;
}

static Status try_query(Runner *runner, Error *err)
{
    const Record *record = runner->outcome.record;
    if (record->skips_target) {
        return error_set(err, STATUS_UNSUPPORTED, "a skipif names the target");
    }
    TRY(database_case(runner->database, record, runner->target, &runner->c, err));
    TRY(database_load(runner->database, &runner->c, runner->target, err));
    runner->outcome.c = &runner->c;
    return record->asks_oracle ? run_oracle_query(runner, err) : run_listed_query(runner, err);
}

static Status run_query(Runner *runner, Error *err)
{
    Status status = try_query(runner, &runner->problem);
    if (stops_the_run(status)) {
        *err = runner->problem;
        return status;
    }
    if (status != STATUS_OK) {
        judge_error(runner, &runner->problem, true);
    }
    return STATUS_OK;
}

static Status run_records(Runner *runner, OutcomeListener listener, void *context, Error *err)
{
    for (size_t i = 0; i < runner->script->record_count; i++) {
        const Record *record = &runner->script->records[i];
        runner->outcome = (Outcome){.kind = OUTCOME_PASSED, .record = record};
        runner->checks_nothing = false;
        TRY(record_is_query(record) ? run_query(runner, err) : run_statement(runner, err));
        if (!runner->checks_nothing) {
            TRY(listener(context, &runner->outcome, err));
        }
    }
    return STATUS_OK;
}

Status script_run(const Script *script, Target *target, const Settings *settings,
                  OutcomeListener listener, void *context, Error *err)
{
    Runner runner = {.script = script, .target = target, .labels = json_object()};
    if (!runner.labels) {
        return error_no_memory(err);
    }
    Status status = database_open(settings, &runner.database, err);
    if (status == STATUS_OK) {
        status = run_records(&runner, listener, context, err);
    }
    Error later;
    Status dropped = target->methods->drop_tables(target, status == STATUS_OK ? err : &later);
    checker_close(runner.checker);
    database_close(runner.database);
    query_result_release(&runner.answer.result);
    query_result_release(&runner.second_opinion.result);
    json_decref(runner.labels);
    return status == STATUS_OK ? dropped : status;
}
