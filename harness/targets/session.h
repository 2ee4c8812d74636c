/* A conversation with a child process. It remembers the settings and tables that the harness
 * wants, and brings the process up to them only when a query needs it: so a restart, a change of
 * layout and a first load are all the same thing.
 *
 * Throughout, STATUS_INTERNAL means that the process broke and has been stopped, and
 * STATUS_UNSUPPORTED that it refused. The session can go on after either. */
#ifndef KLEENE_HARNESS_TARGETS_SESSION_H
#define KLEENE_HARNESS_TARGETS_SESSION_H

#include "harness/targets/launch.h"
#include "harness/targets/process.h"
#include "harness/targets/profile_rules.h"

/* The messages beyond the base protocol. */
typedef enum {
    OPERATION_CONFIGURE,
    OPERATION_LOAD,
    OPERATION_DROP,
    OPERATION_QUERY,
    OPERATION_TIME,
    OPERATION_SCRIPT,
    OPERATION_COUNT
} Operation;

typedef struct SessionTable {
    const Dataset *rows;
    bool is_current; /* The process has these rows, in the wanted layout. */
    bool exists;     /* The process has some table of this name. */
    struct SessionTable *next;
    size_t name_length;
    char name[]; /* A copy, since `rows` may have changed by the time it is replaced. */
} SessionTable;

typedef struct {
    Settings settings;
    uint64_t switches_off;
} Configuration;

typedef struct {
    Arena arena;      /* Lasts as long as the session. */
    Arena work;       /* Reset for each statement that loads a table. */
    Profile *profile; /* Owned; NULL for `kleene serve`. */
    const char *name;
    Launch launch;
    uint64_t timeout_ms;
    Process process;

    /* From the first greeting. */
    const char *version;
    uint32_t operations;    /* Bit i is Operation i. */
    uint32_t used_settings; /* Bit i is SettingId i. */
    const char *switches[PROFILE_MAX_SWITCHES];
    const ProfileLine *switch_lines[PROFILE_MAX_SWITCHES]; /* NULL where `configure` sets it. */
    uint32_t switch_count;

    Configuration wanted;
    Configuration applied;
    bool is_configured; /* Whether `applied` says anything. */
    SessionTable *tables;
} Session;

/* Starts the process. Close `session` even on failure. */
Status session_open(Session *session, const TargetOptions *options, Error *err);
void session_close(Session *session);

static inline bool session_offers(const Session *session, Operation operation)
{
    return (session->operations >> operation) & 1;
}

/* Starts the process if need be, and applies the wanted configuration. */
Status session_prepare(Session *session, Error *err);

/* Frees `request`. The caller frees `*reply`, which may be an error. The time allowed grows with
 * `rows`, the number that the request works on. */
Status session_ask(Session *session, json_t *request, uint64_t rows, json_t **reply, Error *err);

/* Fills `answer` from a reply, sorting its error by the profile. */
Status session_read_answer(Session *session, const json_t *reply, const Schema *expected,
                           Answer *answer, Error *err);

/* session_ask for a request that should succeed: an error for a reply gives a status. `reply` may
 * be NULL. */
Status session_require(Session *session, json_t *request, uint64_t rows, json_t **reply,
                       Error *err);

/* A new request of the base protocol, or NULL when out of memory. */
json_t *session_statement(Text sql);

/* Appends to `out` the statements that take a process from `from` to `to`. A NULL `from` stands
 * for a process that has just started. */
Status session_statements(const Session *session, const Configuration *from,
                          const Configuration *to, json_t *out, Error *err);

/* The same for the switches alone. */
Status session_switch_statements(const Session *session, uint64_t from, uint64_t to, json_t *out,
                                 Error *err);

#endif
