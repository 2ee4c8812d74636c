#include "harness/targets/child.h"

#include "harness/bench/clock.h"
#include "harness/targets/dialect.h"
#include "harness/targets/session_tables.h"

#include <stdlib.h>

typedef struct {
    Target target;
    Session session;
    Arena arena; /* Reset for each query. */
} Child;

/* A query as it goes to the process. */
typedef struct {
    Translation translation;
    bool is_translated;
    bool has_types; /* Whether `translation.result` is known. */
    uint64_t rows;  /* In the tables that it may read. */
} Outgoing;

static Status child_configure(Target *target, const Settings *settings, uint64_t switches_off,
                              Error *err)
{
    (void)err;
    uint32_t count = target->switch_count;
    uint64_t known = count < 64 ? (UINT64_C(1) << count) - 1 : UINT64_MAX;
    ((Child *)target)->session.wanted = (Configuration){*settings, switches_off & known};
    return STATUS_OK;
}

static Status child_load(Target *target, const Dataset *table, Error *err)
{
    return session_set_table(&((Child *)target)->session, table, err);
}

static Status child_drop_tables(Target *target, Error *err)
{
    return session_drop_tables(&((Child *)target)->session, err);
}

static Status translate(Child *child, const Select *select, bool check_features,
                        SessionTable **table, Outgoing *out, Error *err)
{
    const Profile *profile = child->session.profile;
    *table = select->table.length > 0 ? session_find_table(&child->session, select->table) : NULL;
    if (select->table.length > 0 && !*table) {
        return error_set(err, STATUS_INVALID, "no table named '%.*s'", TEXT_ARGS(select->table));
    }
    const Dataset *rows = *table ? (*table)->rows : NULL;
    arena_reset(&child->arena);
    out->is_translated = out->has_types = true;
    /* First, for its better messages about names and types. */
    TypedSelect typed;
    TRY(type_select(&child->arena, rows ? &rows->schema : NULL, select, &typed, err));
    if (check_features) {
        TRY(profile_check_features(profile, rows, select, err));
    }
    return dialect_select(profile, &child->arena, rows ? &rows->schema : NULL, select,
                          &out->translation, err);
}

/* A DECIMAL travels as a string, and would pass for TEXT if the types were guessed. */
static Status borrow_types(Child *child, const Select *equivalent, Outgoing *out, Error *err)
{
    const SessionTable *table = session_find_table(&child->session, equivalent->table);
    arena_reset(&child->arena);
    out->has_types = true;
    return dialect_result(&child->arena, table ? &table->rows->schema : NULL, equivalent,
                          &out->translation.result, err);
}

static Status get_ready(Child *child, const TargetQuery *query, bool check_features, Outgoing *out,
                        Error *err)
{
    Session *session = &child->session;
    SessionTable *named = NULL;
    *out = (Outgoing){.translation.sql = query->sql};
    if (session->profile && query->select) {
        TRY(translate(child, query->select, check_features, &named, out, err));
    } else if (session->profile && query->equivalent) {
        TRY(borrow_types(child, query->equivalent, out, err));
    }
    TRY(session_prepare(session, err));
    for (SessionTable *table = session->tables; table; table = table->next) {
        if (table == named || !out->is_translated) {
            TRY(session_send_table(session, table, err));
            out->rows += table->rows->row_count;
        }
    }
    return STATUS_OK;
}

static Status run_query(Child *child, const Outgoing *query, Answer *answer, Error *err)
{
    Session *session = &child->session;
    Text sql = query->translation.sql;
    json_t *request = session_offers(session, OPERATION_QUERY)
                          ? json_pack("{ss so}", "op", "query", "sql", json_from_text(sql))
                          : session_statement(sql);
    json_t *reply;
    TRY(session_ask(session, request, query->rows, &reply, err));
    Status status = session_read_answer(
        session, reply, query->has_types ? &query->translation.result : NULL, answer, err);
    json_decref(reply);
    return status;
}

static Status child_query(Target *target, const TargetQuery *query, Answer *answer, Error *err)
{
    Child *child = (Child *)target;
    Outgoing outgoing;
    answer->instrumented = false;
    answer->unsorted.status = STATUS_OK;
    Status status = get_ready(child, query, true, &outgoing, err);
    if (status == STATUS_OK) {
        status = run_query(child, &outgoing, answer, err);
    }
    switch (status) {
    case STATUS_INVALID:
    case STATUS_MISTYPED:
    case STATUS_UNSUPPORTED:
    case STATUS_LIMIT:
    case STATUS_INTERNAL:
        answer->kind = status == STATUS_INTERNAL ? ANSWER_BROKE : ANSWER_REFUSED;
        answer->error = *err;
        return STATUS_OK;
    default:
        return status;
    }
}

/* For a driver that cannot time itself. The round trips and the rows' transfer count too. */
static Status time_from_outside(Session *session, const Outgoing *query, uint32_t repeats,
                                Timing *timing, Error *err)
{
    uint64_t start_ns = clock_wall_ns();
    for (uint32_t i = 0; i < repeats; i++) {
        TRY(session_require(session, session_statement(query->translation.sql), query->rows, NULL,
                            err));
    }
    timing->cpu_ns = timing->wall_ns = clock_wall_ns() - start_ns;
    return STATUS_OK;
}

static Status child_time(Target *target, const TargetQuery *query, uint32_t repeats, Timing *timing,
                         Error *err)
{
    Session *session = &((Child *)target)->session;
    Outgoing outgoing;
    /* Finding a case's features reads its whole table, and the query has been verified by now. */
    TRY(get_ready((Child *)target, query, false, &outgoing, err));
    if (!session_offers(session, OPERATION_TIME)) {
        return time_from_outside(session, &outgoing, repeats, timing, err);
    }
    json_t *request =
        json_pack("{ss so sI}", "op", "time", "sql", json_from_text(outgoing.translation.sql),
                  "repeats", (json_int_t)repeats);
    json_t *reply;
    TRY(session_require(session, request, (outgoing.rows + 1) * repeats, &reply, err));
    json_int_t cpu_ns;
    json_int_t wall_ns;
    bool valid = json_unpack(reply, "{sI sI}", "cpu_ns", &cpu_ns, "wall_ns", &wall_ns) == 0 &&
                 cpu_ns >= 0 && wall_ns >= 0;
    json_decref(reply);
    if (!valid) {
        return error_set(err, STATUS_INTERNAL, "the target's timing lacks cpu_ns or wall_ns");
    }
    *timing = (Timing){(uint64_t)cpu_ns, (uint64_t)wall_ns};
    return STATUS_OK;
}

static void child_close(Target *target)
{
    Child *child = (Child *)target;
    session_close(&child->session);
    arena_release(&child->arena);
    free(child);
}

static const TargetMethods child_methods = {
    .configure = child_configure,
    .load = child_load,
    .drop_tables = child_drop_tables,
    .query = child_query,
    .time = child_time,
    .close = child_close,
};

Status child_target_open(const TargetOptions *options, Target **out, Error *err)
{
    Child *child = calloc(1, sizeof *child);
    if (!child) {
        return error_no_memory(err);
    }
    Session *session = &child->session;
    Status status = session_open(session, options, err);
    if (status != STATUS_OK) {
        child_close(&child->target);
        return status;
    }
    child->target = (Target){.methods = &child_methods,
                             .name = session->name,
                             .version = session->version,
                             .profile = session->profile,
                             .switches = session->switches,
                             .switch_count = session->switch_count,
                             .ignored_settings = ~session->used_settings};
    *out = &child->target;
    return STATUS_OK;
}

Session *child_target_session(Target *target)
{
    return target->methods == &child_methods ? &((Child *)target)->session : NULL;
}
