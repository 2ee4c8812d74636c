#include "harness/fuzz/check.h"

#include "harness/targets/profile.h"

#include <stdlib.h>

_Static_assert((int)CALLS_FAIL_ON == COUNTED_FAIL_ON && (int)CALLS_TICK == COUNTED_TICK &&
                   (int)CALLS_COSTLY == COUNTED_COSTLY && (int)CALLS_RANDOM == COUNTED_RANDOM,
               "targets and the oracle count calls in the same order");

enum { MOST_SWITCHES = 64 };

struct Checker {
    Oracle *oracle;
    OracleQuery query;
    const Evaluation *evaluation; /* NULL unless the oracle holds `query`. */
    Buffer sql[FORM_COUNT];       /* Empty until printed. */
    Answer answers[FORM_COUNT];

    const Target *loaded_target;
    const Dataset *loaded_table;
    uint64_t loaded_id;

    /* The setting that each of these switches stands for, or SETTING_COUNT. */
    const char *const *switches;
    SettingId switch_settings[MOST_SWITCHES];
};

Status checker_open(Checker **out, Error *err)
{
    Checker *checker = calloc(1, sizeof *checker);
    if (!checker) {
        return error_no_memory(err);
    }
    Status status = oracle_open(&checker->oracle, err);
    if (status != STATUS_OK) {
        free(checker);
        return status;
    }
    *out = checker;
    return STATUS_OK;
}

void checker_close(Checker *checker)
{
    if (!checker) {
        return;
    }
    for (QueryForm form = 0; form < FORM_COUNT; form++) {
        buffer_release(&checker->sql[form]);
        query_result_release(&checker->answers[form].result);
    }
    oracle_close(checker->oracle);
    free(checker);
}

bool switch_setting(const Target *target, uint32_t index, SettingId *out)
{
    return !target->profile && setting_find(text_of(target->switches[index]), out);
}

/* The settings under which the engine really ran. */
static Settings effective_settings(Checker *checker, const Target *target, const Case *c)
{
    Settings settings = c->settings;
    for (uint32_t i = 0; i < target->switch_count; i++) {
        SettingId *setting = &checker->switch_settings[i];
        if (checker->switches != target->switches && !switch_setting(target, i, setting)) {
            *setting = SETTING_COUNT;
        }
        if ((c->switches_off >> i & 1) && *setting != SETTING_COUNT) {
            settings.values[*setting] = 0;
        }
    }
    checker->switches = target->switches;
    return settings;
}

static void forget_query(Checker *checker)
{
    checker->evaluation = NULL;
    for (QueryForm form = 0; form < FORM_COUNT; form++) {
        buffer_clear(&checker->sql[form]);
    }
}

static Status evaluate(Checker *checker, const Target *target, const Case *c, unsigned flags,
                       Error *err)
{
    OracleQuery query = {
        .table = c->table,
        .select = c->select,
        .semantics = target->profile ? profile_semantics(target->profile) : NULL,
        .ansi = c->settings.values[SETTING_ANSI] == SWITCH_ON,
        .with_projection = flags & CHECK_PROJECTION,
    };
    if (checker->evaluation && query.semantics == checker->query.semantics &&
        query.ansi == checker->query.ansi) {
        return STATUS_OK;
    }
    checker->evaluation = NULL;
    checker->query = query;
    return oracle_evaluate(checker->oracle, &query, &checker->evaluation, err);
}

/* Points `out` at one form of the query. */
static Status begin_check(Checker *checker, const Case *c, QueryForm form, Check *out, Error *err)
{
    Buffer *sql = &checker->sql[form];
    out->form = form;
    out->select = form == FORM_QUERY ? c->select : checker->evaluation->projection;
    out->answer = &checker->answers[form];
    out->evaluation = checker->evaluation;
    if (sql->length == 0) {
        print_select(sql, out->select, c->parentheses);
    }
    out->sql = buffer_text(sql);
    return buffer_status(sql, err);
}

static Status judge(Checker *checker, const Target *target, const Case *c, Check *check, Error *err)
{
    const Answer *answer = check->answer;
    if (answer->kind == ANSWER_REFUSED || answer->kind == ANSWER_BROKE) {
        verdict_set(&check->verdict, answer->kind == ANSWER_BROKE ? VERDICT_BROKE : VERDICT_REFUSED,
                    "%s", answer->error.message);
        return STATUS_OK;
    }
    Settings settings = effective_settings(checker, target, c);
    Observation observed = {
        .rows = answer->kind == ANSWER_ROWS ? &answer->result.rows : NULL,
        .message = answer->error.message,
        .settings = &settings,
        .calls = answer->instrumented ? answer->calls : NULL,
        .pruned = answer->instrumented ? buffer_text(&answer->result.pruned) : (Text){0},
    };
    return oracle_judge(checker->oracle, check->form, &observed, &check->verdict, err);
}

static Status run_form(Checker *checker, Target *target, const Case *c, QueryForm form, Check *out,
                       Error *err)
{
    TRY(begin_check(checker, c, form, out, err));
    TargetQuery query = {.sql = out->sql, .select = out->select};
    TRY(target->methods->query(target, &query, &checker->answers[form], err));
    return judge(checker, target, c, out, err);
}

static Status load(Checker *checker, Target *target, const Case *c, unsigned flags, Error *err)
{
    bool held = flags & CHECK_SOLE_LOADER && c->table_id != 0 &&
                checker->loaded_id == c->table_id && checker->loaded_table == c->table &&
                checker->loaded_target == target;
    if (!c->table || held || flags & CHECK_TABLE_LOADED) {
        return STATUS_OK;
    }
    checker->loaded_id = 0;
    TRY(target->methods->load(target, c->table, err));
    checker->loaded_target = target;
    checker->loaded_table = c->table;
    checker->loaded_id = c->table_id;
    return STATUS_OK;
}

/* `why` is what a profile, or loading, said against the case. */
static Status refuse(Checker *checker, const Target *target, const Case *c, const Error *why,
                     Check *out, Error *err)
{
    checker->answers[FORM_QUERY].kind = ANSWER_REFUSED;
    checker->answers[FORM_QUERY].error = *why;
    checker->answers[FORM_QUERY].instrumented = false;
    TRY(begin_check(checker, c, FORM_QUERY, out, err));
    return judge(checker, target, c, out, err);
}

Status check_case(Checker *checker, Target *target, const Case *c, unsigned flags, Check *out,
                  Error *err)
{
    if (!(flags & CHECK_SAME_QUERY)) {
        forget_query(checker);
    }
    Status status =
        target->profile ? profile_accepts(target->profile, c->table, c->select, err) : STATUS_OK;
    if (status == STATUS_OK) {
        TRY(evaluate(checker, target, c, flags, err));
        TRY(target->methods->configure(target, &c->settings, c->switches_off, err));
        status = load(checker, target, c, flags, err);
    }
    if (status != STATUS_OK) {
        return status == STATUS_UNSUPPORTED ? refuse(checker, target, c, err, out, err) : status;
    }
    if (flags & CHECK_ONLY_PROJECTION) {
        return run_form(checker, target, c, FORM_PROJECTION, out, err);
    }
    TRY(run_form(checker, target, c, FORM_QUERY, out, err));
    if (out->verdict.kind != VERDICT_AGREES || flags & CHECK_ONLY_QUERY ||
        !checker->evaluation->projection) {
        return STATUS_OK;
    }
    Check projected;
    TRY(run_form(checker, target, c, FORM_PROJECTION, &projected, err));
    VerdictKind kind = projected.verdict.kind;
    if (kind != VERDICT_AGREES && !(kind == VERDICT_REFUSED && target->profile)) {
        *out = projected;
    }
    return STATUS_OK;
}

Status check_answer(Checker *checker, const Target *target, const Case *c, const Answer *answer,
                    unsigned flags, Check *out, Error *err)
{
    if (!(flags & CHECK_SAME_QUERY)) {
        forget_query(checker);
    }
    TRY(evaluate(checker, target, c, 0, err));
    TRY(begin_check(checker, c, FORM_QUERY, out, err));
    out->answer = answer;
    return judge(checker, target, c, out, err);
}

Status check_expected(Checker *checker, const Check *check, Dataset *rows, const char **raises,
                      Error *err)
{
    if (!check->evaluation) {
        return error_set(err, STATUS_UNSUPPORTED, "%s", check->verdict.reason);
    }
    return oracle_answer(checker->oracle, check->form, rows, raises, err);
}
