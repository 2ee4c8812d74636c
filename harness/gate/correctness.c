/* Stage 1. `run` and `fuzz` are started as commands, so that a candidate that crashes fails the
 * gate instead of ending it, and so that the user can repeat exactly what was run. */
#include "harness/gate/gate.h"

#include "harness/cli/output.h"
#include "reports/run_set.h"

#include <ftw.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

enum { MAX_WORDS = 2 * SETTING_COUNT + 24, OPEN_FOLDERS = 8 };

/* Hundreds of times what the regressions take. */
enum { RUN_CPU_SECONDS = 60 };

typedef struct {
    const char *words[MAX_WORDS]; /* Ends with NULL. */
    size_t count;
} CommandLine;

typedef struct {
    size_t fresh;
    size_t old;
} Tally;

static void add_words(CommandLine *line, const char *const *words)
{
    for (; *words; words++) {
        line->words[line->count++] = *words;
    }
}

static void add_candidate_flags(Gate *gate, CommandLine *line)
{
    const Invocation *call = gate->call;
    if (!gate->sides[SIDE_CANDIDATE].options.binary) {
        add_words(line, ARGUMENTS("--target", call->target));
    }
    if (call->fault != FAULT_NONE) {
        add_words(line, ARGUMENTS("--fault", fault_info(call->fault)->name));
    }
    Buffer value = {0};
    for (SettingId id = 0; id < SETTING_COUNT; id++) {
        if (call->setting_given[id]) {
            buffer_clear(&value);
            setting_print_value(&value, id, call->settings.values[id]);
            add_words(line,
                      ARGUMENTS("--set", arena_format(&gate->arena, "%s=%s", setting_info(id)->name,
                                                      buffer_text(&value).bytes)));
        }
    }
    gate->arena.failed |= value.failed;
    buffer_release(&value);
}

/* `*json` is NULL if the command printed no result. */
static Status run_on(Gate *gate, SideId side, const char *const *words, json_t **json, Error *err)
{
    const TargetOptions *options = &gate->sides[side].options;
    const char *base_folder = arena_format(&gate->arena, "%s/base", gate->folder);
    CommandLine line = {.words = {options->binary ? options->binary : gate->self}, .count = 1};
    add_words(&line, words);
    add_words(&line, ARGUMENTS("--json", "--out", side == SIDE_BASE ? base_folder : gate->folder));
    if (side == SIDE_CANDIDATE) {
        add_candidate_flags(gate, &line);
    } else if (!options->binary) {
        add_words(&line, ARGUMENTS("--target", options->name));
    }
    if (gate->arena.failed) {
        return error_no_memory(err);
    }
    /* `fuzz` and `replay` watch for hangs themselves, and so does anything on another engine. */
    bool is_unwatched =
        strcmp(words[0], "run") == 0 && (options->binary || strcmp(options->name, "kleene") == 0);
    TRY(subprocess_run_for(line.words, is_unwatched ? RUN_CPU_SECONDS : 0, &gate->finished, err));
    *json = finished_json(&gate->finished);
    return STATUS_OK;
}

static int remove_unless_finding(const char *path, const struct stat *info, int kind,
                                 struct FTW *place)
{
    static const char kept[] = "/findings/";
    size_t length = strlen(kept);
    (void)info;
    bool in_findings = place->level == 2 && (size_t)place->base >= length &&
                       memcmp(path + place->base - length, kept, length) == 0;
    if (kind == FTW_DP || !in_findings) {
        (void)remove(path); /* A folder goes only once it is empty. */
    }
    return 0;
}

/* `report` would take these runs for the user's own, and fail on findings that the gate excused. */
static void tidy_folder(Gate *gate)
{
    (void)nftw(gate->folder, remove_unless_finding, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    (void)rmdir(arena_format(&gate->arena, "%s/gate", gate->call->out));
}

/* What the candidate's last command saved, which says more than its JSON. */
static Status take_run(Gate *gate, Run *out, Error *err)
{
    RunSet set = {0};
    TRY(run_set_read(&set, &gate->folder, 1, &gate->arena, err));
    tidy_folder(gate);
    if (set.count != 1) {
        return error_set(err, STATUS_IO, "cannot read the run under %s%s%s", gate->folder,
                         set.damage.count > 0 ? ": " : "",
                         set.damage.count > 0 ? set.damage.items[0] : "");
    }
    *out = set.runs[0];
    return STATUS_OK;
}

static const char *string_at(Gate *gate, const json_t *object, const char *key)
{
    const char *string = json_string_value(json_object_get(object, key));
    return string ? arena_format(&gate->arena, "%s", string) : NULL;
}

static uint64_t count_at(const json_t *object, const char *key)
{
    return (uint64_t)json_integer_value(json_object_get(object, key));
}

static const char *replay_command(Gate *gate, const char *file)
{
    CommandLine line = {0};
    add_words(&line, ARGUMENTS(gate->call->program, "run", file));
    add_candidate_flags(gate, &line);
    Buffer text = {0};
    for (size_t i = 0; i < line.count; i++) {
        buffer_puts(&text, i > 0 ? " " : "");
        shell_quote(&text, line.words[i]);
    }
    const char *copy = arena_format(&gate->arena, "%s", buffer_text(&text).bytes);
    gate->arena.failed |= text.failed;
    buffer_release(&text);
    return copy;
}

static Status record(Gate *gate, RunFinding finding, bool is_old, Tally *tally, Error *err)
{
    finding.state = is_old ? RUN_FINDING_OLD : RUN_FINDING_NEW;
    tally->old += is_old;
    tally->fresh += !is_old;
    return gate_add_finding(gate, finding, err);
}

/* A signal from outside, such as the kernel's when memory runs out, says nothing of the change. */
static bool crashed(int exit_code)
{
    int signal_number = exit_code - 128;
    return signal_number == SIGSEGV || signal_number == SIGABRT || signal_number == SIGBUS ||
           signal_number == SIGFPE || signal_number == SIGILL;
}

/* For a command that gave no verdict of its own. */
static Status add_unfinished(Gate *gate, const char *name, Error *err)
{
    int exit_code = gate->finished.exit_code;
    bool hung = exit_code == 128 + SIGXCPU;
    bool failed = hung || crashed(exit_code) || exit_code == EXIT_WRONG;
    RunCheck check = {
        .stage = RUN_STAGE_CORRECTNESS,
        .outcome = failed ? RUN_CHECK_FAILED : RUN_CHECK_INCONCLUSIVE,
        .name = name,
        .detail = arena_format(&gate->arena, "%s with status %d: %.*s",
                               hung                 ? "hung, and was stopped"
                               : crashed(exit_code) ? "crashed"
                                                    : "ended",
                               exit_code, TEXT_ARGS(finished_complaint(&gate->finished))),
    };
    return gate_add_check(gate, (GateCheck){.check = check}, err);
}

static Status add_tally(Gate *gate, const char *name, uint64_t queries, Tally tally, Error *err)
{
    RunCheck check = {
        .stage = RUN_STAGE_CORRECTNESS,
        .outcome = tally.fresh > 0 ? RUN_CHECK_FAILED : RUN_CHECK_PASSED,
        .name = name,
        .detail = arena_format(&gate->arena, "%" PRIu64 " queries; findings: %zu new, %zu old",
                               queries, tally.fresh, tally.old),
    };
    return gate_add_check(gate, (GateCheck){.check = check}, err);
}

static bool reached_a_verdict(const Gate *gate, const json_t *result, const char *list)
{
    size_t listed = json_array_size(json_object_get(result, list));
    return result && gate->finished.exit_code == (listed > 0 ? EXIT_WRONG : EXIT_FINE);
}

static bool has_failure_at(const json_t *result, uint64_t line)
{
    const json_t *failures = json_object_get(result, "failures");
    for (size_t i = 0; i < json_array_size(failures); i++) {
        if (count_at(json_array_get(failures, i), "line") == line) {
            return true;
        }
    }
    return false;
}

/* Failures come file by file, so the base runs each file once. */
static Status judge_failures(Gate *gate, const json_t *result, json_t **on_base, Error *err)
{
    const json_t *failures = json_object_get(result, "failures");
    const char *rerun = "";
    Run run;
    TRY(take_run(gate, &run, err));
    Tally tally = {0};
    for (size_t i = 0; i < json_array_size(failures); i++) {
        const json_t *failure = json_array_get(failures, i);
        const char *file = string_at(gate, failure, "file");
        if (file && strcmp(file, rerun) != 0) {
            rerun = file;
            json_decref(*on_base);
            *on_base = NULL;
            TRY(run_on(gate, SIDE_BASE, ARGUMENTS("run", file), on_base, err));
        }
        uint64_t line = count_at(failure, "line");
        RunFinding finding = {
            .cause = arena_format(&gate->arena, "%s:%" PRIu64, rerun, line),
            .kind = string_at(gate, failure, "kind"),
            .summary = string_at(gate, failure, "message"),
            .sql = string_at(gate, failure, "sql"),
            .file = file,
            .hits = 1,
        };
        finding = i < run.finding_count ? run.findings[i] : finding; /* It describes the first. */
        finding.replay = replay_command(gate, rerun);
        TRY(record(gate, finding, has_failure_at(*on_base, line), &tally, err));
    }
    /* Any that `run` counted but did not list cannot be excused. */
    uint64_t failed = run.cases.failed;
    tally.fresh += failed > tally.fresh + tally.old ? failed - tally.fresh - tally.old : 0;
    gate->cases_run = run.cases;
    gate->cases_run.failed = tally.fresh;
    return add_tally(gate, "regressions", run.cases.passed + failed, tally, err);
}

static Status check_regressions(Gate *gate, Error *err)
{
    progress_update("gate: the regressions");
    json_t *result;
    TRY(run_on(gate, SIDE_CANDIDATE, ARGUMENTS("run"), &result, err));
    json_t *on_base = NULL;
    Status status = reached_a_verdict(gate, result, "failures")
                        ? judge_failures(gate, result, &on_base, err)
                        : add_unfinished(gate, "regressions", err);
    json_decref(on_base);
    json_decref(result);
    return status;
}

static Status judge_findings(Gate *gate, Error *err)
{
    Run run;
    TRY(take_run(gate, &run, err));
    gate->fuzzed = run.fuzz;
    Tally tally = {0};
    for (size_t i = 0; i < run.finding_count; i++) {
        RunFinding finding = run.findings[i];
        bool is_old = false;
        if (finding.file) {
            progress_update("gate: trying finding %zu on the base", i + 1);
            json_t *replayed;
            TRY(run_on(gate, SIDE_BASE, ARGUMENTS("replay", finding.file), &replayed, err));
            json_decref(replayed);
            is_old = gate->finished.exit_code == EXIT_WRONG;
        }
        TRY(record(gate, finding, is_old, &tally, err));
    }
    return add_tally(gate, "fuzz", run.fuzz.queries, tally, err);
}

/* Mutes are off: a known bug that comes back is a regression, and one that never left is old. */
static Status check_fuzzing(Gate *gate, Error *err)
{
    progress_update("gate: fuzzing %" PRIu64 " cases", gate->cases);
    json_t *result;
    TRY(run_on(gate, SIDE_CANDIDATE,
               ARGUMENTS("fuzz", "--seed", arena_format(&gate->arena, "%" PRIu64, gate->seed),
                         "--cases", arena_format(&gate->arena, "%" PRIu64, gate->cases),
                         "--no-mute"),
               &result, err));
    Status status = reached_a_verdict(gate, result, "findings") ? judge_findings(gate, err)
                                                                : add_unfinished(gate, "fuzz", err);
    json_decref(result);
    return status;
}

Status gate_check_correctness(Gate *gate, Error *err)
{
    Status status = check_regressions(gate, err);
    tidy_folder(gate);
    if (status == STATUS_OK) {
        status = check_fuzzing(gate, err);
    }
    tidy_folder(gate);
    return status;
}
