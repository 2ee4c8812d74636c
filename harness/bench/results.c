#include "harness/bench/results.h"

#include "harness/bench/invocation.h"
#include "harness/cli/grid.h"
#include "harness/cli/json.h"
#include "harness/cli/output.h"
#include "reports/junit.h"

#include <math.h>

/* The columns that have something to show. */
typedef struct {
    bool target;
    bool speedup;
    bool upstream;
    bool time_ratio;
    bool memory;
} Columns;

/* For three significant digits, without an exponent. */
static int decimals_for(double value)
{
    return value >= 100 ? 0 : value >= 10 ? 1 : value >= 0.1 ? 2 : value >= 0.001 ? 4 : 6;
}

static void add_estimate(Grid *grid, Estimate estimate)
{
    int decimals = decimals_for(estimate.median);
    if (isnan(estimate.median)) {
        grid_add(grid, (Text){0});
    } else {
        grid_addf(grid, "%.*fx", decimals, estimate.median);
    }
    if (estimate.confident) {
        grid_addf(grid, "%.*f-%.*f", decimals, estimate.low, decimals, estimate.high);
    } else {
        grid_add(grid, (Text){0});
    }
}

static void add_row(Grid *grid, Columns columns, const BenchResult *result, bool starts_benchmark)
{
    const RunMeasurement *measurement = &result->measurement;
    grid_addf(grid, "%s%s", starts_benchmark ? measurement->benchmark : "",
              starts_benchmark && measurement->by_wall_clock ? " (wall time)" : "");
    grid_add(grid, text_of(measurement->variant));
    if (columns.target) {
        grid_add(grid, text_of(measurement->target));
    }
    if (measurement->problem) {
        grid_add(grid, text_of(result->check.outcome == TRIAL_WRONG ? "WRONG" : "skipped"));
    } else {
        grid_addf(grid, "%.*f", decimals_for(result->ns_per_row), result->ns_per_row);
    }
    if (columns.speedup) {
        add_estimate(grid, result->speedup);
    }
    if (columns.upstream && measurement->upstream_speedup > 0) {
        grid_addf(grid, "%gx", measurement->upstream_speedup);
    } else if (columns.upstream) {
        grid_add(grid, (Text){0});
    }
    if (columns.time_ratio) {
        add_estimate(grid, result->time_ratio);
    }
    if (columns.memory && result->has_working_bytes) {
        grid_addf(grid, "%.0f", (double)result->working_bytes / 1024);
    } else if (columns.memory) {
        grid_add(grid, (Text){0});
    }
}

static Columns choose_columns(const BenchResults *results)
{
    Columns columns = {0};
    for (size_t i = 0; i < results->count; i++) {
        const BenchResult *result = &results->items[i];
        columns.target |= strcmp(result->measurement.target, "kleene") != 0;
        columns.speedup |= !isnan(result->speedup.median);
        columns.upstream |= result->measurement.upstream_speedup > 0;
        columns.time_ratio |= !isnan(result->time_ratio.median);
        columns.memory |= result->has_working_bytes;
    }
    return columns;
}

static Status print_table(const BenchResults *results, const Invocation *call, Error *err)
{
    Columns columns = choose_columns(results);
    Grid grid = {.alignment = columns.target ? "lllrrrrrrr" : "llrrrrrrr"};
    grid_add_heading(&grid, columns.target ? "benchmark|variant|target|ns/row"
                                           : "benchmark|variant|ns/row");
    if (columns.speedup) {
        grid_add_heading(&grid, "speed-up|95%");
    }
    if (columns.upstream) {
        grid_add_heading(&grid, "upstream");
    }
    if (columns.time_ratio) {
        grid_addf(&grid, "time/%s", results->items[0].measurement.target);
        grid_add_heading(&grid, "95%");
    }
    if (columns.memory) {
        grid_add_heading(&grid, "KiB");
    }
    grid.column_count = grid.cell_count;

    const char *previous = NULL;
    for (size_t i = 0; i < results->count; i++) {
        const BenchResult *result = &results->items[i];
        add_row(&grid, columns, result, result->measurement.benchmark != previous);
        previous = result->measurement.benchmark;
    }
    Status status = grid_print(&grid, call, err);
    grid_release(&grid);
    return status;
}

Status bench_results_print(const BenchResults *results, const Invocation *call, Error *err)
{
    if (results->count > 0) {
        TRY(print_table(results, call, err));
    }
    const char *gap = "\n";
    for (size_t i = 0; i < results->count; i++) {
        const RunMeasurement *measurement = &results->items[i].measurement;
        if (measurement->problem) {
            cli_print(call, "%s%s %s, %s on %s: %s\n", gap,
                      results->items[i].check.outcome == TRIAL_WRONG ? "WRONG" : "Skipped",
                      measurement->benchmark, measurement->variant, measurement->target,
                      measurement->problem);
            gap = "";
        }
    }
    return STATUS_OK;
}

json_t *json_of_estimate(Estimate estimate)
{
    json_t *object = json_object();
    json_object_set_new(object, "median", json_of_number(estimate.median));
    json_object_set_new(object, "low", json_of_number(estimate.confident ? estimate.low : NAN));
    json_object_set_new(object, "high", json_of_number(estimate.confident ? estimate.high : NAN));
    return object;
}

static void add_figures(json_t *object, const BenchResult *result)
{
    const RunMeasurement *measurement = &result->measurement;
    json_object_set_new(object, "ns_per_row", json_of_number(result->ns_per_row));
    json_object_set_new(object, "clock", json_string(measurement->by_wall_clock ? "wall" : "cpu"));
    json_object_set_new(object, "rows", json_integer((json_int_t)measurement->rows));
    json_object_set_new(object, "result_rows", json_integer((json_int_t)result->check.result_rows));
    json_object_set_new(object, "rounds", json_integer((json_int_t)measurement->sample_count));
    if (measurement->baseline) {
        json_object_set_new(object, "baseline", json_of_text(text_of(measurement->baseline)));
        json_object_set_new(object, "speedup", json_of_estimate(result->speedup));
    }
    if (!isnan(result->time_ratio.median)) {
        json_object_set_new(object, "time_ratio", json_of_estimate(result->time_ratio));
    }
    if (result->has_working_bytes) {
        json_object_set_new(object, "working_bytes",
                            json_integer((json_int_t)result->working_bytes));
    }
    json_object_set_new(object, "counters",
                        result->check.has_counters ? json_of_counters(&result->check.counters)
                                                   : json_object());
}

static json_t *json_of_outcome(const BenchResults *results, TrialOutcome outcome)
{
    json_t *array = json_array();
    for (size_t i = 0; i < results->count; i++) {
        const RunMeasurement *measurement = &results->items[i].measurement;
        if (results->items[i].check.outcome != outcome) {
            continue;
        }
        json_t *object = json_object();
        json_object_set_new(object, "case", json_of_text(text_of(measurement->benchmark)));
        json_object_set_new(object, "variant", json_of_text(text_of(measurement->variant)));
        json_object_set_new(object, "target", json_of_text(text_of(measurement->target)));
        if (measurement->problem) {
            json_object_set_new(object, "reason", json_of_text(text_of(measurement->problem)));
        } else {
            add_figures(object, &results->items[i]);
        }
        json_array_append_new(array, object);
    }
    return array;
}

void bench_results_to_json(const BenchResults *results, json_t *object)
{
    json_object_set_new(object, "results", json_of_outcome(results, TRIAL_RIGHT));
    json_object_set_new(object, "wrong", json_of_outcome(results, TRIAL_WRONG));
    json_object_set_new(object, "skipped", json_of_outcome(results, TRIAL_REFUSED));
}

static const char *series_name(Arena *arena, const RunMeasurement *measurement)
{
    return arena_format(arena, "%s:%s", measurement->benchmark, measurement->variant);
}

Status bench_results_write_junit(const BenchResults *results, const char *path, Error *err)
{
    static const JunitOutcome outcomes[] = {
        [TRIAL_RIGHT] = JUNIT_PASSED,
        [TRIAL_REFUSED] = JUNIT_SKIPPED,
        [TRIAL_WRONG] = JUNIT_FAILED,
    };
    Junit junit = {0};
    Arena arena = {0};
    for (size_t i = 0; i < results->count; i++) {
        const BenchResult *result = &results->items[i];
        const RunMeasurement *measurement = &result->measurement;
        JunitCase test = {
            .group = measurement->target,
            .name = series_name(&arena, measurement),
            .outcome = outcomes[result->check.outcome],
            .message = measurement->problem,
            .seconds = result->ns_per_row * (double)measurement->rows / 1e9,
        };
        junit_add(&junit, test);
    }
    junit.cases.failed |= arena.failed;
    Status status = junit_write(&junit, "kleene bench", path, err);
    arena_release(&arena);
    junit_release(&junit);
    return status;
}

Status bench_results_to_run(const BenchResults *results, Arena *arena, Run *run, Error *err)
{
    RunMeasurement *measurements = ARENA_NEW(arena, RunMeasurement, results->count);
    RunFinding *findings = ARENA_NEW(arena, RunFinding, results->count);
    if (!measurements || !findings) {
        return error_no_memory(err);
    }
    run->measurements = measurements;
    run->findings = findings;
    for (size_t i = 0; i < results->count; i++) {
        const BenchResult *result = &results->items[i];
        measurements[run->measurement_count++] = result->measurement;
        if (result->check.outcome != TRIAL_WRONG) {
            continue;
        }
        findings[run->finding_count++] = (RunFinding){
            .cause = series_name(arena, &result->measurement),
            .kind = result->check.kind,
            .summary = result->measurement.problem,
            .sql = result->measurement.sql,
            .hits = 1,
        };
    }
    return arena->failed ? error_no_memory(err) : STATUS_OK;
}
