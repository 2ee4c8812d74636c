/* `kleene list`: the tables that drive the program, as a grid and as JSON. */
#include "engine/functions/catalog.h"
#include "engine/rewrites/rewrites.h"
#include "generators/features.h"
#include "harness/bench/benchmark.h"
#include "harness/cli/grid.h"
#include "harness/cli/json.h"
#include "harness/cli/options.h"
#include "harness/cli/suggest.h"
#include "harness/targets/target.h"

enum { MOST_FIELDS = 5 };

/* Write a field into `field`, then end it. Items follow one another, field by field. */
typedef struct {
    const char *const *keys;
    Buffer field;
    Grid grid;
    json_t *items;
} Listing;

typedef struct {
    const char *name;
    const char *keys[MOST_FIELDS + 1];
    Status (*fill)(Listing *listing, Error *err);
} Topic;

static void end_field(Listing *listing)
{
    size_t column = listing->grid.cell_count % listing->grid.column_count;
    if (column == 0) {
        json_array_append_new(listing->items, json_object());
    }
    Text text = buffer_text(&listing->field);
    json_t *item = json_array_get(listing->items, json_array_size(listing->items) - 1);
    json_object_set_new(item, listing->keys[column], json_of_text(text));
    grid_add(&listing->grid, text);
    buffer_truncate(&listing->field, 0);
}

static void add_field(Listing *listing, const char *text)
{
    buffer_puts(&listing->field, text ? text : "");
    end_field(listing);
}

/* Its name, its default and what else it may be. */
static void add_setting(Listing *listing, SettingId id)
{
    const SettingInfo *info = setting_info(id);
    add_field(listing, info->name);
    setting_print_value(&listing->field, id, info->initial);
    end_field(listing);
    for (size_t i = 0; i < COUNT_OF(info->choices) && info->choices[i]; i++) {
        buffer_printf(&listing->field, "%s%s", i == 0 ? "" : ", ", info->choices[i]);
    }
    if (!info->choices[0]) {
        buffer_printf(&listing->field, "%u to %u", info->minimum, info->maximum);
    }
    end_field(listing);
}

static Status list_rewrites(Listing *listing, Error *err)
{
    (void)err;
    for (size_t i = 0; i < REWRITE_COUNT; i++) {
        add_setting(listing, rewrites[i]->setting);
        add_field(listing, counter_info(rewrites[i]->saved)->name);
        add_field(listing, setting_info(rewrites[i]->setting)->summary);
    }
    return STATUS_OK;
}

static Status list_settings(Listing *listing, Error *err)
{
    (void)err;
    for (SettingId id = 0; id < SETTING_COUNT; id++) {
        add_setting(listing, id);
        add_field(listing, setting_info(id)->summary);
    }
    return STATUS_OK;
}

static Status list_functions(Listing *listing, Error *err)
{
    Target *target;
    TRY(reference_target_open(FAULT_NONE, &target, err));
    const FunctionRegistry *registry = engine_functions(reference_target_engine(target));
    const Function *function;
    for (uint32_t i = 0; (function = function_at(registry, i)); i++) {
        add_field(listing, function->name);
        function_print_signature(function, &listing->field);
        end_field(listing);
        add_field(listing, function_raises(function));
        add_field(listing, function->flags & FUNCTION_VOLATILE ? "yes" : "no");
        function_print_support(function, &listing->field);
        end_field(listing);
    }
    target->methods->close(target);
    return STATUS_OK;
}

static Status list_features(Listing *listing, Error *err)
{
    (void)err;
    for (Feature feature = 0; feature < FEATURE_COUNT; feature++) {
        add_field(listing, feature_info(feature)->name);
        add_field(listing, feature_info(feature)->summary);
    }
    return STATUS_OK;
}

static Status list_faults(Listing *listing, Error *err)
{
    (void)err;
    for (Fault which = FAULT_NONE + 1; which < FAULT_COUNT; which++) {
        if (!fault_is_available(which)) {
            continue;
        }
        add_field(listing, fault_info(which)->name);
        add_field(listing, fault_info(which)->blame);
        add_field(listing, fault_info(which)->summary);
    }
    return STATUS_OK;
}

static Status list_targets(Listing *listing, Error *err)
{
    Arena arena = {0};
    TargetInfo *targets;
    size_t count;
    Status status = target_list(&arena, &targets, &count, err);
    for (size_t i = 0; status == STATUS_OK && i < count; i++) {
        add_field(listing, targets[i].name);
        add_field(listing, targets[i].summary);
    }
    arena_release(&arena);
    return status;
}

static Status list_benchmarks(Listing *listing, Error *err)
{
    BenchmarkSet set = {0};
    Status status = benchmarks_load(&set, NULL, 0, err);
    for (size_t i = 0; status == STATUS_OK && i < set.count; i++) {
        add_field(listing, set.items[i].name);
        add_field(listing, set.items[i].about);
    }
    benchmarks_release(&set);
    return status;
}

static const Topic topics[] = {
    {"rewrites", {"name", "default", "values", "counter", "summary"}, list_rewrites},
    {"settings", {"name", "default", "values", "summary"}, list_settings},
    {"functions", {"name", "signature", "raises", "volatile", "support"}, list_functions},
    {"features", {"name", "summary"}, list_features},
    {"faults", {"name", "blame", "summary"}, list_faults},
    {"targets", {"name", "summary"}, list_targets},
    {"benchmarks", {"name", "summary"}, list_benchmarks},
};

static Status list_topic(Invocation *call, const Topic *topic, Error *err)
{
    json_object_set_new(call->result, "items", json_array());
    Listing listing = {.keys = topic->keys, .items = json_object_get(call->result, "items")};
    for (; topic->keys[listing.grid.column_count]; listing.grid.column_count++) {
        grid_add(&listing.grid, text_of(topic->keys[listing.grid.column_count]));
    }
    Status status = topic->fill(&listing, err);
    if (status == STATUS_OK) {
        status = buffer_status(&listing.field, err);
    }
    if (status == STATUS_OK) {
        status = grid_print(&listing.grid, call, err);
    }
    grid_release(&listing.grid);
    buffer_release(&listing.field);
    return status;
}

static Status run(Invocation *call, Error *err)
{
    const char *wanted = call->operands[0];
    Suggestion suggestion = suggestion_for(text_of(wanted));
    for (size_t i = 0; i < COUNT_OF(topics); i++) {
        if (strcmp(topics[i].name, wanted) == 0) {
            return list_topic(call, &topics[i], err);
        }
        suggestion_consider(&suggestion, topics[i].name);
    }
    if (suggestion.best) {
        return error_set(err, STATUS_INVALID, "no list of '%s'; did you mean '%s'?", wanted,
                         suggestion.best);
    }
    return error_set(err, STATUS_INVALID, "no list of '%s'; choose from %s", wanted,
                     call->command->operands);
}

const Command command_list = {
    .name = "list",
    .summary = "List the rewrites, settings, functions, features, faults, targets or benchmarks",
    .operands = "rewrites|settings|functions|features|faults|targets|benchmarks",
    .description = "Prints what exists. Under --json, each of `items` has the table's headings "
                   "as its keys.",
    .examples = "kleene list rewrites\n"
                "kleene list faults --json",
    .takes = TAKES_JSON,
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
