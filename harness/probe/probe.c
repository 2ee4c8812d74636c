#include "harness/probe/probe.h"

#include "harness/cli/output.h"
#include "harness/cli/terminal.h"
#include "harness/fuzz/check.h"
#include "harness/probe/evidence.h"
#include "harness/probe/samples.h"
#include "harness/targets/child.h"

#include "engine/base/utf8.h"

#include <stdio.h>

enum { REASON_BYTES = 240, ERROR_PREFIX_BYTES = 60 };

typedef struct {
    Target *target;
    Profile *profile;
    Checker *checker;
    Arena arena;
    Dataset table;
    Features lacking;
    Buffer *draft;
    Error *err;
} Probe;

typedef struct {
    bool was_tried; /* Not if it needs a feature already found lacking. */
    Case c;         /* Until the next is tried. */
    Verdict verdict;
} Outcome;

/* Takes the engine for one that has everything and agrees on everything. */
static Status assume_compatible(Probe *probe)
{
    TRY(profile_settle(probe->profile, probe->target->version, false, probe->err));
    ProfileRules *rules = &probe->profile->rules;
    rules->refusal_count = 0;
    rules->semantics = (Semantics){.guards = GUARD_ALL};
    return STATUS_OK;
}

static Status try_example(Probe *probe, const char *example, Outcome *out)
{
    progress_update("Trying %s", example);
    TRY(probe->target->methods->drop_tables(probe->target, probe->err));
    arena_reset(&probe->arena);
    Case c;
    Features needed;
    TRY(sample_case(example, &probe->arena, &probe->table, &c, probe->err));
    TRY(case_features(&c, &needed, probe->err));
    *out = (Outcome){.was_tried = true, .c = c};
    for (Feature feature = 0; feature < FEATURE_COUNT; feature++) {
        out->was_tried &=
            !features_has(&needed, feature) || !features_has(&probe->lacking, feature);
    }
    if (out->was_tried) {
        Check check;
        TRY(check_case(probe->checker, probe->target, &c, 0, &check, probe->err));
        out->verdict = check.verdict;
    }
    return STATUS_OK;
}

static bool works(const Outcome *outcome)
{
    return outcome->was_tried && outcome->verdict.kind == VERDICT_AGREES;
}

static bool fails(const Outcome *outcome)
{
    return outcome->was_tried && outcome->verdict.kind != VERDICT_AGREES;
}

static void append_line(Buffer *draft, Text text)
{
    Text line = text_slice(text, 0, strcspn(text.bytes, "\n"));
    terminal_escape(draft, utf8_truncate(line, REASON_BYTES), ONE_LINE);
    buffer_puts(draft, line.length > REASON_BYTES ? "...\n" : "\n");
}

static Status append_reason(Probe *probe, const char *example, const Outcome *outcome)
{
    Buffer evidence = {0};
    Status status = STATUS_OK;
    if (outcome->verdict.kind == VERDICT_WRONG_ROWS) {
        status =
            evidence_of_one_row(probe->checker, probe->target, &outcome->c, &evidence, probe->err);
    }
    buffer_printf(probe->draft, ": %s: ", example);
    if (evidence.length > 0) {
        terminal_escape(probe->draft, buffer_text(&evidence), ONE_LINE);
        buffer_putc(probe->draft, '\n');
    } else {
        append_line(probe->draft, text_of(outcome->verdict.reason));
    }
    buffer_release(&evidence);
    return status;
}

/* What a message says before it turns to the query: its kind of error, as a pattern. */
static void append_error_pattern(Buffer *draft, Text message)
{
    size_t length = 0;
    for (size_t i = 0; i < message.length && i < ERROR_PREFIX_BYTES; i++) {
        char c = message.bytes[i];
        if (c < ' ' || c > '~' || strchr("\"'`\\", c)) {
            break;
        }
        length = c == ':' || c == ']' ? i + 1 : length;
    }
    buffer_printf(draft, length > 0 ? "# error refused: ^\\Q%.*s\\E\n" : "%.*s", (int)length,
                  message.bytes);
}

/* Left as comments, since a pattern that is too wide would pass bugs off as refusals. */
static Status suggest_error_patterns(Probe *probe)
{
    static const char *const mistakes[] = {"SELECT FROM FROM", "SELECT no_such_function(1)"};
    Answer answer = {0};
    Status status = STATUS_OK;
    for (size_t i = 0; status == STATUS_OK && i < COUNT_OF(mistakes); i++) {
        TargetQuery query = {.sql = text_of(mistakes[i])};
        status = probe->target->methods->query(probe->target, &query, &answer, probe->err);
        if (status == STATUS_OK && answer.kind == ANSWER_RAISED) {
            buffer_printf(probe->draft, "\n# No pattern refuses this error yet: ");
            append_line(probe->draft, text_of(answer.error.message));
            append_error_pattern(probe->draft, text_of(answer.error.message));
        }
    }
    query_result_release(&answer.result);
    return status;
}

static Status choose_spelling(Probe *probe, const SpellingTrial *trial)
{
    Outcome outcome;
    TRY(try_example(probe, trial->example, &outcome));
    for (size_t i = 0; !works(&outcome) && i < SAMPLE_MAX_CANDIDATES && trial->candidates[i]; i++) {
        ProfileLines before = probe->profile->lines;
        TRY(profile_prepend(probe->profile, text_of(trial->candidates[i]), probe->err));
        TRY(assume_compatible(probe));
        TRY(try_example(probe, trial->example, &outcome));
        if (works(&outcome)) {
            buffer_printf(probe->draft, "%s\n", trial->candidates[i]);
        } else {
            probe->profile->lines = before;
            TRY(assume_compatible(probe));
        }
    }
    return STATUS_OK;
}

static Status rate_feature(Probe *probe, Feature feature, ProbeCounts *counts)
{
    const char *example = sample_for_feature(feature);
    Outcome outcome;
    TRY(try_example(probe, example, &outcome));
    counts->compatible += works(&outcome);
    if (fails(&outcome)) {
        VerdictKind kind = outcome.verdict.kind;
        bool refused =
            kind == VERDICT_REFUSED || kind == VERDICT_UNEXPECTED_ERROR || kind == VERDICT_BROKE;
        counts->unsupported += refused;
        counts->incompatible += !refused;
        features_add(&probe->lacking, feature);
        buffer_printf(probe->draft, "%s %s", refused ? "unsupported" : "incompatible",
                      feature_info(feature)->name);
        TRY(append_reason(probe, example, &outcome));
    } else if (!outcome.was_tried) {
        counts->unsupported++;
        buffer_printf(probe->draft, "unsupported %s: Its example needs something above\n",
                      feature_info(feature)->name);
    }
    return STATUS_OK;
}

static Status find_hazards(Probe *probe)
{
    for (Hazard hazard = 0; hazard < HAZARD_COUNT; hazard++) {
        const char *example = sample_for_hazard(hazard);
        Outcome outcome = {0};
        if (example) {
            TRY(try_example(probe, example, &outcome));
        }
        if (fails(&outcome)) {
            buffer_printf(probe->draft, "differs %s", hazard_info(hazard)->name);
            TRY(append_reason(probe, example, &outcome));
        } else if (!outcome.was_tried) {
            buffer_printf(probe->draft, "differs %s: Not tried\n", hazard_info(hazard)->name);
        }
    }
    return STATUS_OK;
}

/* One trial cannot show that AND or OR always guards, so the draft never says so. The examples
 * raise in whichever way the engine has: by overflow, a zero divisor or a bad cast. */
static Status find_guards(Probe *probe)
{
    Outcome coalesce;
    Outcome constant;
    TRY(try_example(probe, "COALESCE(i, j, big + big, j / i, CAST(junk AS INTEGER))", &coalesce));
    TRY(try_example(probe,
                    "CASE WHEN i > 9 THEN 9223372036854775807 + 1 WHEN i < -9 THEN 1 / 0 "
                    "WHEN j > 9 THEN CAST('x' AS INTEGER) END",
                    &constant));
    buffer_printf(probe->draft, "guards:%s\n%s", works(&coalesce) ? " coalesce" : "",
                  works(&constant) ? "" : "traits: folds-constants\n");
    return STATUS_OK;
}

static Status run_trials(Probe *probe, ProbeCounts *counts)
{
    TRY(checker_open(&probe->checker, probe->err));
    TRY(assume_compatible(probe));
    TRY(suggest_error_patterns(probe));
    buffer_puts(probe->draft, "\n# Spellings\n");
    for (size_t i = 0; sample_spelling(i); i++) {
        TRY(choose_spelling(probe, sample_spelling(i)));
    }
    buffer_puts(probe->draft, "\n# Support\n");
    for (Feature feature = 0; feature < FEATURE_COUNT; feature++) {
        if (sample_for_feature(feature)) {
            TRY(rate_feature(probe, feature, counts));
        }
    }
    buffer_puts(probe->draft, "\n# Semantics\n");
    TRY(find_hazards(probe));
    return find_guards(probe);
}

Status probe_draft(Target *target, const char *base, Buffer *draft, ProbeCounts *counts, Error *err)
{
    Session *session = child_target_session(target);
    if (!session || !session->profile) {
        return error_set(err, STATUS_INVALID,
                         "give --target a profile to start from; it needs only the lines "
                         "'kleene-profile 1', 'command: ...' and 'include: standard'");
    }
    buffer_printf(draft, "kleene-profile %d\n\n# Drafted by kleene probe on ", PROFILE_FORMAT);
    terminal_escape(draft, text_of(target->name), ONE_LINE);
    buffer_putc(draft, ' ');
    terminal_escape(draft, text_of(target->version), ONE_LINE);
    buffer_puts(draft, ". Judge each line: keep a documented difference,\n"
                       "# and delete one that describes a bug, so that fuzzing reports it.\n");

    Probe probe = {.target = target, .profile = session->profile, .draft = draft, .err = err};
    *counts = (ProbeCounts){0};
    Status status = run_trials(&probe, counts);
    Error ignored;
    target->methods->drop_tables(target, &ignored);
    checker_close(probe.checker);
    dataset_release(&probe.table);
    arena_release(&probe.arena);
    TRY(status);
    buffer_printf(draft, "\ninclude: %s\n", base);
    return buffer_status(draft, err);
}
