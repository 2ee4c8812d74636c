#include "harness/bench/trial.h"

#include "harness/targets/profile.h"

#include <inttypes.h>
#include <stdio.h>

enum { MAX_REPEATS = 100000 };

static TargetQuery query_of(const Trial *trial)
{
    return (TargetQuery){text_of(trial->variant->sql), trial->variant->select,
                         trial->benchmark->select};
}

bool trial_repeats(const Trial *trial, const Trial *earlier)
{
    uint32_t ignored = trial->target->ignored_settings;
    for (SettingId id = 0; id < SETTING_COUNT; id++) {
        if (!(ignored >> id & 1) && trial->settings.values[id] != earlier->settings.values[id]) {
            return false;
        }
    }
    return ignored != 0 && strcmp(trial->variant->sql, earlier->variant->sql) == 0;
}

Status trial_load(const Trial *trial, const BenchTable *table, Error *err)
{
    Target *target = trial->target;
    TRY(target->methods->drop_tables(target, err));
    TRY(target->methods->configure(target, &trial->settings, 0, err));
    return target->methods->load(target, &table->data, err);
}

static Status judge(const Trial *trial, const Target *judged_as, const BenchTable *table,
                    Verifier *verifier, Verdict *verdict, Error *err)
{
    const Benchmark *benchmark = trial->benchmark;
    if (!verifier->checker) {
        TRY(checker_open(&verifier->checker, err));
    }
    /* Another spelling of the query may call functions and skip row groups differently. */
    verifier->answer.instrumented &= trial->variant->select == benchmark->select;

    Case c = {.table = &table->data, .select = benchmark->select, .settings = trial->settings};
    unsigned flags = verifier->evaluated == benchmark ? CHECK_SAME_QUERY : 0;
    Check check;
    verifier->evaluated = NULL;
    TRY(check_answer(verifier->checker, judged_as, &c, &verifier->answer, flags, &check, err));
    verifier->evaluated = benchmark;
    *verdict = check.verdict;
    return STATUS_OK;
}

/* Benchmarks send what a profile calls incompatible, since on most data it gives the same answer.
 * Where it does not, the engine is not at fault. */
static Status excuse_if_incompatible(const Trial *trial, const BenchTable *table, TrialCheck *out,
                                     Error *err)
{
    const Target *target = trial->target;
    if (!target->profile || !trial->variant->select) {
        return STATUS_OK;
    }
    Status status = profile_vouches_for(target->profile, target->version, &table->data,
                                        trial->variant->select, err);
    if (status != STATUS_UNSUPPORTED) {
        return status;
    }
    char difference[sizeof out->reason];
    memcpy(difference, out->reason, sizeof difference);
    (void)snprintf(out->reason, sizeof out->reason, "its dialect may differ (%.200s): %.400s",
                   err->message, difference);
    out->outcome = TRIAL_REFUSED;
    out->is_excused = true;
    return STATUS_OK;
}

/* Every engine is first held to the language itself. One evaluation then serves them all, and no
 * row goes unchecked because a profile excuses it. The profile only tells a wrong answer from
 * another dialect's, which is not the same work and so is not timed. */
static Status judge_answer(const Trial *trial, const BenchTable *table, Verifier *verifier,
                           TrialCheck *out, Error *err)
{
    static const Target any_engine = {0};
    const Target *target = trial->target;
    Verdict strict;
    TRY(judge(trial, target->profile ? &any_engine : target, table, verifier, &strict, err));
    Verdict verdict = strict;
    if (target->profile && strict.kind != VERDICT_AGREES) {
        TRY(judge(trial, target, table, verifier, &verdict, err));
    }
    if (verdict.kind != VERDICT_AGREES) {
        out->outcome = TRIAL_WRONG;
        out->kind = verdict_kind_name(verdict.kind);
        (void)snprintf(out->reason, sizeof out->reason, "%s", verdict.reason);
        return excuse_if_incompatible(trial, table, out, err);
    }
    if (strict.kind != VERDICT_AGREES && strict.kind != VERDICT_WRONG_TYPE) {
        out->outcome = TRIAL_REFUSED;
        (void)snprintf(out->reason, sizeof out->reason, "its dialect differs on this data: %.600s",
                       strict.reason);
    }
    return STATUS_OK;
}

Status trial_verify(const Trial *trial, const BenchTable *table, Verifier *verifier,
                    TrialCheck *out, Error *err)
{
    Target *target = trial->target;
    Answer *answer = &verifier->answer;
    TargetQuery query = query_of(trial);
    TRY(target->methods->configure(target, &trial->settings, 0, err));
    TRY(target->methods->query(target, &query, answer, err));
    *out = (TrialCheck){.has_counters = answer->instrumented, .counters = answer->result.counters};
    if (answer->kind == ANSWER_REFUSED || answer->kind == ANSWER_BROKE) {
        out->outcome = answer->kind == ANSWER_REFUSED ? TRIAL_REFUSED : TRIAL_WRONG;
        out->kind = verdict_kind_name(VERDICT_BROKE);
        (void)snprintf(out->reason, sizeof out->reason, "%s", answer->error.message);
        return STATUS_OK;
    }

    TRY(judge_answer(trial, table, verifier, out, err));
    if (out->outcome != TRIAL_RIGHT) {
        return STATUS_OK;
    }
    if (answer->kind == ANSWER_RAISED) {
        out->outcome = TRIAL_REFUSED;
        (void)snprintf(out->reason, sizeof out->reason, "the query raises on this data: %s",
                       answer->error.message);
        return STATUS_OK;
    }
    const Benchmark *benchmark = trial->benchmark;
    out->result_rows = answer->result.rows.row_count;
    if (benchmark->checks_row_count && table->full_size &&
        out->result_rows != benchmark->result_rows) {
        return error_set(err, STATUS_INVALID,
                         "the file says `returns %" PRIu64 "`, but the right answer has %zu row%s",
                         benchmark->result_rows, out->result_rows,
                         out->result_rows == 1 ? "" : "s");
    }
    return STATUS_OK;
}

Status trial_time(const Trial *trial, uint32_t repeats, Timing *out, Error *err)
{
    Target *target = trial->target;
    TargetQuery query = query_of(trial);
    TRY(target->methods->configure(target, &trial->settings, 0, err));
    return target->methods->time(target, &query, repeats, out, err);
}

uint32_t repeats_for_sample(uint64_t sample_ns, uint32_t timed, uint64_t elapsed_ns)
{
    uint64_t each_ns = elapsed_ns / timed + 1;
    uint64_t repeats = (sample_ns + each_ns / 2) / each_ns;
    return repeats < 1 ? 1 : repeats > MAX_REPEATS ? MAX_REPEATS : (uint32_t)repeats;
}

Status benchmark_failed(const Benchmark *benchmark, Error *err)
{
    Status status = err->status;
    return error_set(err, status, "%s:%zu: %s: %s", benchmark->path, benchmark->line,
                     benchmark->name, err->message);
}

void verifier_release(Verifier *verifier)
{
    checker_close(verifier->checker);
    query_result_release(&verifier->answer.result);
    *verifier = (Verifier){0};
}
