/* The one interface through which the harness drives any engine. */
#ifndef KLEENE_HARNESS_TARGETS_TARGET_H
#define KLEENE_HARNESS_TARGETS_TARGET_H

#include "engine/base/fault.h"
#include "engine/engine.h"
#include "engine/sql/ast.h"

typedef struct Target Target;
typedef struct Profile Profile;

typedef struct {
    Text sql; /* In Kleene's dialect. */
    /* The same query, for targets that spell it their own way. If NULL, `sql` is sent as it is. */
    const Select *select;
    /* Without `select`: a query with the same outputs, which gives them their types. Or NULL. */
    const Select *equivalent;
} TargetQuery;

typedef enum {
    ANSWER_ROWS,
    ANSWER_RAISED,  /* An error that data can cause, such as overflow. */
    ANSWER_REFUSED, /* The target does not take this query; `error.status` says how so. */
    ANSWER_BROKE,   /* An internal error, crash, hang or garbage. The target has restarted. */
} AnswerKind;

/* The functions whose calls the harness counts. */
typedef enum { CALLS_FAIL_ON, CALLS_TICK, CALLS_COSTLY, CALLS_RANDOM, CALLS_COUNT } CallsId;

/* Zero it before first use, reuse it, and free it with query_result_release(&answer.result). */
typedef struct {
    AnswerKind kind;
    Error error;        /* Unless ANSWER_ROWS. */
    Error unsorted;     /* All that the engine said, if a profile cut `error` down to its kind. */
    QueryResult result; /* Its counters and pruned groups, like `calls`, need `instrumented`. */
    bool instrumented;
    uint64_t calls[CALLS_COUNT];
} Answer;

typedef struct {
    uint64_t cpu_ns; /* Of all the target's threads. */
    uint64_t wall_ns;
} Timing;

/* A Status other than STATUS_OK means that the harness cannot go on with this target. What the
 * target made of a query is in the Answer. */
typedef struct {
    /* Replaces all earlier settings. A target ignores those that it has no use for.
     * Bit i of `switches_off` turns off switch i. */
    Status (*configure)(Target *target, const Settings *settings, uint64_t switches_off,
                        Error *err);

    /* Creates or replaces the table that the schema names, in the configured layout. `table`
     * stays borrowed and unchanged until it is replaced or dropped, so that the target can load
     * it again after a restart or a change of layout. */
    Status (*load)(Target *target, const Dataset *table, Error *err);
    Status (*drop_tables)(Target *target, Error *err);

    Status (*query)(Target *target, const TargetQuery *query, Answer *answer, Error *err);

    /* Parses, plans and runs the query `repeats` times inside the target, producing every row
     * but sending none. Gives the total. */
    Status (*time)(Target *target, const TargetQuery *query, uint32_t repeats, Timing *timing,
                   Error *err);

    /* Stops any process and frees the target. */
    void (*close)(Target *target);
} TargetMethods;

/* Strings and arrays belong to the target. */
struct Target {
    const TargetMethods *methods;
    const char *name;
    const char *version;
    const Profile *profile;      /* NULL for Kleene's engine, which keeps the whole contract. */
    const char *const *switches; /* Optimizer switches, for blame; at most 64. */
    uint32_t switch_count;
    uint32_t ignored_settings; /* Bit i: the setting with SettingId i makes no difference to it. */
};

typedef struct {
    const char *name; /* "kleene", a bundled profile's name, or the path of a profile. */
    Fault fault;      /* Only Kleene's engine takes one. */
    /* If set, the target is `binary serve` in a child process, and `name` only labels it. */
    const char *binary;
    /* Also send what the profile calls Incompatible. For callers that verify every answer. */
    bool allow_incompatible;
    uint32_t timeout_ms; /* For one request to a child process; 0 for the profile's. */
} TargetOptions;

/* The caller closes `*out`. A missing engine gives STATUS_UNAVAILABLE, and the message has the
 * command that installs it. */
Status target_open(const TargetOptions *options, Target **out, Error *err);

typedef struct {
    const char *name;
    const char *summary;
} TargetInfo;

/* Kleene's engine and the bundled profiles, by name. Starts nothing. All of it lives in `arena`. */
Status target_list(Arena *arena, TargetInfo **out, size_t *count, Error *err);

/* For a target with a profile: appends a script that loads `table`, as the target is now
 * configured, and runs `select` without Kleene. `notes` is plain text of any number of lines,
 * which goes into the opening comment. `*extension` is "sql" or "py", and is never freed. */
Status target_script(Target *target, const Dataset *table, const Select *select, Text notes,
                     Buffer *out, const char **extension, Error *err);

/* Kleene's engine in this process, with the harness's functions registered. Its switches are
 * named after the settings that they turn off. */
Status reference_target_open(Fault fault, Target **out, Error *err);

/* The engine inside a reference target, borrowed; NULL for any other target. */
Kleene *reference_target_engine(Target *target);

#endif
