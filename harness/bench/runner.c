#include "harness/bench/runner.h"

#include "generators/pcg.h"
#include "harness/bench/clock.h"
#include "harness/bench/heat.h"
#include "harness/bench/lanes.h"
#include "harness/bench/memory.h"
#include "harness/bench/plain_read.h"
#include "harness/cli/output.h"

#include <stdio.h>
#include <stdlib.h>

/* Six rounds are the fewest that give a 95% interval. */
enum { LEAST_ROUNDS = 7, MOST_ROUNDS = 31 };

#define SAMPLE_NS (10 * NS_PER_MS)
#define QUICK_SAMPLE_NS (NS_PER_MS / 2)
#define WAKING_NS (400 * NS_PER_MS)
#define ROUNDS_BUDGET_NS (5 * NS_PER_SECOND)

struct BenchRunner {
    const BenchOptions *options;
    Lanes lanes;
    BenchTable table;
    Verifier verifier;
    PlainRead plain_read;
    Pcg order;
};

static Status prepare_table(BenchRunner *runner, const Benchmark *benchmark, Error *err)
{
    bool keep = bench_table_serves(&runner->table, benchmark);
    TRY(lanes_reset(&runner->lanes, keep, err));
    if (keep) {
        return STATUS_OK;
    }
    progress_update("%s: making the table", benchmark->name);
    return bench_table_fill(&runner->table, benchmark, runner->options->size, err);
}

static const char *keep_string(Heat *heat, const char *string)
{
    return string ? arena_copy_text(heat->arena, text_of(string)).bytes : NULL;
}

static Series *add_series(Heat *heat, const char *variant, const char *target)
{
    const Benchmark *benchmark = heat->benchmark;
    Series *series = &heat->series[heat->count++];
    series->result.measurement = (RunMeasurement){
        .benchmark = benchmark->name,
        .variant = variant,
        .target = target,
        .summary = benchmark->about,
        .rewrite = benchmark->rewrite,
        .sweep = benchmark->sweep,
        .parameter = benchmark->sweep_label,
        .parameter_value = benchmark->sweep_value,
    };
    return series;
}

/* Two profiles may name the same engine; they then go by what the user typed. */
static const char *target_label(const BenchRunner *runner, size_t target_index)
{
    const char *name = lanes_target(&runner->lanes, target_index)->name;
    for (size_t i = 0; i < runner->options->target_count; i++) {
        if (i != target_index && strcmp(lanes_target(&runner->lanes, i)->name, name) == 0) {
            return runner->options->targets[target_index];
        }
    }
    return name;
}

/* For a setting that a benchmark's name would lead its reader to count on. */
static void note_if_ignored(const Trial *trial, SettingId id)
{
    const SettingInfo *info = setting_info(id);
    if (trial->target->ignored_settings >> id & 1 && trial->settings.values[id] != info->initial) {
        cli_note("note: %s, %s: %s ignores the setting '%s'", trial->benchmark->name,
                 trial->variant->name, trial->target->name, info->name);
    }
}

static void plan_variant(const BenchRunner *runner, Heat *heat, size_t target_index,
                         const Variant *variant)
{
    Target *target = lanes_target(&runner->lanes, target_index);
    if (variant->only_target && strcmp(variant->only_target, target->name) != 0) {
        return;
    }
    Trial trial = {heat->benchmark, variant, target, settings_default()};
    pins_apply(&heat->benchmark->pins, &trial.settings);
    pins_apply(&runner->options->overrides, &trial.settings);
    pins_apply(&variant->pins, &trial.settings);
    for (size_t i = 0; i < heat->count; i++) {
        if (heat->series[i].target_index == target_index &&
            trial_repeats(&trial, &heat->series[i].trial)) {
            return;
        }
    }

    note_if_ignored(&trial, SETTING_THREADS);
    note_if_ignored(&trial, SETTING_COMPRESSION);
    const char *label = keep_string(heat, target_label(runner, target_index));
    Series *series = add_series(heat, variant->name, label);
    series->trial = trial;
    series->target_index = target_index;
    series->result.measurement.sql = variant->sql;
    series->result.measurement.target_version = keep_string(heat, target->version);
    heat->by_wall_clock |= trial.settings.values[SETTING_THREADS] > 1;
}

static Status plan_heat(BenchRunner *runner, Heat *heat, Error *err)
{
    const Benchmark *benchmark = heat->benchmark;
    size_t target_count = runner->options->target_count;
    heat->series = ARENA_NEW(heat->arena, Series, target_count * benchmark->variant_count + 1);
    if (!heat->series) {
        return error_no_memory(err);
    }
    for (size_t target = 0; target < target_count; target++) {
        for (size_t i = 0; i < benchmark->variant_count; i++) {
            plan_variant(runner, heat, target, &benchmark->variants[i]);
        }
    }
    if (benchmark->read_column_count > 0) {
        add_series(heat, "plain-read", "memory")->target_index = target_count;
        TRY(plain_read_prepare(&runner->plain_read, &runner->table.data, benchmark->read_columns,
                               benchmark->read_column_count, err));
    }
    return heat->arena->failed ? error_no_memory(err) : STATUS_OK;
}

static Status note_problem(Heat *heat, Series *series, Error *err)
{
    RunMeasurement *measurement = &series->result.measurement;
    measurement->problem = keep_string(heat, series->result.check.reason);
    measurement->sample_count = 0;
    return measurement->problem ? STATUS_OK : error_no_memory(err);
}

/* Another engine's limits are a reason to leave it out. Kleene's own mean a bad benchmark. */
static Status give_up_on(Heat *heat, Series *series, TrialOutcome outcome, Error *err)
{
    if (!series->trial.target->profile || err->status == STATUS_NO_MEMORY ||
        err->status == STATUS_UNAVAILABLE) {
        return err->status;
    }
    TrialCheck *check = &series->result.check;
    check->outcome = outcome;
    check->kind = verdict_kind_name(VERDICT_BROKE);
    (void)snprintf(check->reason, sizeof check->reason, "%s", err->message);
    return note_problem(heat, series, err);
}

static Status verify(BenchRunner *runner, Heat *heat, Series *series, Error *err)
{
    const RunMeasurement *measurement = &series->result.measurement;
    progress_update("%s: checking %s on %s against SQLite", measurement->benchmark,
                    measurement->variant, measurement->target);
    if (lanes_claim(&runner->lanes, series->target_index, &series->trial, &runner->table, err) !=
        STATUS_OK) {
        return give_up_on(heat, series,
                          err->status == STATUS_UNSUPPORTED ? TRIAL_REFUSED : TRIAL_WRONG, err);
    }
    TrialCheck *check = &series->result.check;
    TRY(trial_verify(&series->trial, &runner->table, &runner->verifier, check, err));
    if (check->outcome == TRIAL_REFUSED && !series->trial.target->profile) {
        return error_set(err, STATUS_INVALID, "%s", check->reason);
    }
    return check->outcome == TRIAL_RIGHT ? STATUS_OK : note_problem(heat, series, err);
}

static Status take_sample(BenchRunner *runner, Heat *heat, Series *series, uint32_t repeats,
                          Timing *timing, Error *err)
{
    if (!series->trial.target) {
        *timing = plain_read_time(&runner->plain_read, repeats);
    } else if (trial_time(&series->trial, repeats, timing, err) != STATUS_OK) {
        *timing = (Timing){0};
        return give_up_on(heat, series, TRIAL_WRONG, err);
    }
    return STATUS_OK;
}

/* The first run may be cold, so a short one is measured again. A short query is also run before
 * each sample: else the fewer repeats a series had, the more it would pay for caches that the
 * others had emptied. */
static Status calibrate(BenchRunner *runner, Heat *heat, Series *series, Error *err)
{
    uint64_t sample_ns = runner->options->size.quick ? QUICK_SAMPLE_NS : SAMPLE_NS;
    series->repeats = 1;
    for (int pass = 0; pass < 2 && series_is_running(series); pass++) {
        Timing timing;
        TRY(take_sample(runner, heat, series, series->repeats, &timing, err));
        series->rewarms = timing.cpu_ns / series->repeats <= 4 * sample_ns;
        series->repeats = repeats_for_sample(sample_ns, series->repeats, timing.cpu_ns);
        if (!series->rewarms) {
            break;
        }
    }
    return STATUS_OK;
}

/* A processor that has idled is slow for a while: a virtual one starts on a core that it shares.
 * One thread's turn idles the others, so every series of such a heat first runs that long. */
static Status warm_up(BenchRunner *runner, Heat *heat, Series *series, Error *err)
{
    bool wakes = heat->by_wall_clock && !runner->options->size.quick;
    uint64_t end_ns = clock_wall_ns() + (wakes ? WAKING_NS : 0);
    Timing timing;
    for (bool again = series->rewarms || wakes; again && series_is_running(series);
         again = clock_wall_ns() < end_ns) {
        TRY(take_sample(runner, heat, series, 1, &timing, err));
    }
    return STATUS_OK;
}

/* In a new order each time, so that no series always inherits the same neighbour's caches. */
static Status run_round(BenchRunner *runner, Heat *heat, Series **order, uint32_t round, Error *err)
{
    for (size_t i = 0; i < heat->count; i++) {
        size_t place = pcg_below(&runner->order, (uint32_t)i + 1);
        order[i] = order[place];
        order[place] = &heat->series[i];
    }
    for (size_t i = 0; i < heat->count; i++) {
        Series *series = order[i];
        Timing timing = {0};
        TRY(warm_up(runner, heat, series, err));
        if (series_is_running(series)) {
            TRY(take_sample(runner, heat, series, series->repeats, &timing, err));
        }
        if (series_is_running(series)) {
            series->samples[series->result.measurement.sample_count++] =
                (RunSample){round, series->repeats, timing.cpu_ns, timing.wall_ns};
        }
    }
    return STATUS_OK;
}

static Status run_rounds(BenchRunner *runner, Heat *heat, Error *err)
{
    const BenchOptions *options = runner->options;
    uint32_t least = options->rounds > 0 ? options->rounds : LEAST_ROUNDS;
    uint32_t most = options->rounds > 0 || options->size.quick ? least : MOST_ROUNDS;
    Series **order = ARENA_NEW(heat->arena, Series *, heat->count);
    for (size_t i = 0; i < heat->count; i++) {
        Series *series = &heat->series[i];
        series->samples = ARENA_NEW(heat->arena, RunSample, most);
        series->result.measurement.samples = series->samples;
        TRY(calibrate(runner, heat, series, err));
    }
    if (heat->arena->failed) {
        return error_no_memory(err);
    }

    uint64_t deadline = clock_wall_ns() + (heat->by_wall_clock ? 2 : 1) * ROUNDS_BUDGET_NS;
    for (uint32_t round = 0; round < least || (round < most && clock_wall_ns() < deadline);
         round++) {
        progress_update("%s: round %u", heat->benchmark->name, round + 1);
        TRY(run_round(runner, heat, order, round, err));
    }
    return STATUS_OK;
}

static Status measure_memory(BenchRunner *runner, Series *series, Error *err)
{
    Target *target = series->trial.target;
    BenchResult *result = &series->result;
    result->has_working_bytes =
        runner->options->measures_memory && series_is_running(series) && target && !target->profile;
    return result->has_working_bytes
               ? trial_working_bytes(series->trial, &runner->table, &result->working_bytes, err)
               : STATUS_OK;
}

static Status run_heat(BenchRunner *runner, Heat *heat, BenchResults *results, Error *err)
{
    TRY(prepare_table(runner, heat->benchmark, err));
    TRY(plan_heat(runner, heat, err));
    for (size_t i = 0; i < heat->count; i++) {
        if (heat->series[i].trial.target) {
            TRY(verify(runner, heat, &heat->series[i], err));
        }
    }
    verifier_release(&runner->verifier);
    TRY(run_rounds(runner, heat, err));

    for (size_t i = 0; i < heat->count; i++) {
        TRY(measure_memory(runner, &heat->series[i], err));
        TRY(heat_summarize(heat, &heat->series[i], runner->table.data.row_count, err));
        BenchResult *items = arena_grow(heat->arena, results->items, results->count, sizeof *items);
        if (!items) {
            return error_no_memory(err);
        }
        results->items = items;
        results->items[results->count++] = heat->series[i].result;
    }
    return STATUS_OK;
}

Status bench_runner_run(BenchRunner *runner, const Benchmark *benchmark, Arena *arena,
                        BenchResults *results, Error *err)
{
    Heat heat = {.benchmark = benchmark, .arena = arena};
    Status status = run_heat(runner, &heat, results, err);
    plain_read_release(&runner->plain_read);
    return status == STATUS_OK ? STATUS_OK : benchmark_failed(benchmark, err);
}

Status bench_runner_open(const BenchOptions *options, BenchRunner **out, Error *err)
{
    BenchRunner *runner = *out = calloc(1, sizeof *runner);
    if (!runner) {
        return error_no_memory(err);
    }
    runner->options = options;
    runner->order = pcg_seeded(1, 1);
    runner->lanes = (Lanes){options->targets, options->target_count, options->fault, NULL};
    return lanes_open(&runner->lanes, err);
}

void bench_runner_close(BenchRunner *runner)
{
    if (!runner) {
        return;
    }
    lanes_close(&runner->lanes);
    verifier_release(&runner->verifier);
    bench_table_release(&runner->table);
    free(runner);
}
