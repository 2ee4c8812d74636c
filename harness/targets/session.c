#include "harness/targets/session.h"

#include "harness/targets/wire.h"

#include <stdlib.h>

enum {
    SERVER_TIMEOUT_MS = 60000,
    EXIT_GRACE_MS = 3000,
    ROWS_PER_TIMEOUT = 200000,
    MAX_TIMEOUT_FACTOR = 100,
};

static const char *const operation_names[OPERATION_COUNT] = {"configure", "load", "drop",
                                                             "query",     "time", "script"};

json_t *session_statement(Text sql)
{
    return json_pack("{so}", "sql", json_from_text(sql));
}

Status session_ask(Session *session, json_t *request, uint64_t rows, json_t **reply, Error *err)
{
    uint64_t factor = 1 + rows / ROWS_PER_TIMEOUT;
    factor = factor < MAX_TIMEOUT_FACTOR ? factor : MAX_TIMEOUT_FACTOR;
    Status status =
        process_ask(&session->process, request, session->timeout_ms * factor, reply, err);
    json_decref(request);
    return status;
}

Status session_read_answer(Session *session, const json_t *reply, const Schema *expected,
                           Answer *answer, Error *err)
{
    Status status = wire_to_answer(reply, expected, answer, err);
    if (status == STATUS_INVALID) {
        process_stop(&session->process, 0);
        return error_set(err, STATUS_INTERNAL, "the target wrote garbage: %s", err->message);
    }
    TRY(status);
    const json_t *message = json_object_get(reply, "err");
    if (session->profile && json_is_string(message)) {
        TRY(profile_sort_error(session->profile, json_text(message), answer, err));
    }
    if (answer->kind == ANSWER_BROKE) {
        process_stop(&session->process, 0); /* An internal error may have poisoned the database. */
    }
    return STATUS_OK;
}

/* Nothing that Kleene requires may raise, so any error but a refusal is the target's fault. */
static Status fail_as_replied(Session *session, const json_t *reply, Error *err)
{
    Answer answer = {0};
    Status status = session_read_answer(session, reply, NULL, &answer, err);
    query_result_release(&answer.result);
    TRY(status);
    if (answer.kind == ANSWER_REFUSED) {
        return error_set(err, STATUS_UNSUPPORTED, "%s", answer.error.message);
    }
    process_stop(&session->process, 0);
    return error_set(err, STATUS_INTERNAL, "%s", answer.error.message);
}

Status session_require(Session *session, json_t *request, uint64_t rows, json_t **reply, Error *err)
{
    json_t *received;
    TRY(session_ask(session, request, rows, &received, err));
    Status status = json_is_string(json_object_get(received, "err"))
                        ? fail_as_replied(session, received, err)
                        : STATUS_OK;
    if (status == STATUS_OK && reply) {
        *reply = received;
    } else {
        json_decref(received);
    }
    return status;
}

static Status run_statements(Session *session, const Configuration *from, const Configuration *to,
                             Error *err)
{
    json_t *statements = json_array();
    Status status = session_statements(session, from, to, statements, err);
    for (size_t i = 0; status == STATUS_OK && i < json_array_size(statements); i++) {
        Text sql = json_text(json_array_get(statements, i));
        status = session_require(session, session_statement(sql), 0, NULL, err);
        if (status != STATUS_OK) {
            error_format(err, status, ERROR_NO_OFFSET, "%s: %s", sql.bytes, err->message);
        }
    }
    json_decref(statements);
    return status;
}

static Status send_configuration(Session *session, Error *err)
{
    json_t *off = json_array();
    for (uint32_t i = 0; i < session->switch_count; i++) {
        if (!session->switch_lines[i] && ((session->wanted.switches_off >> i) & 1) &&
            json_array_append_new(off, json_string(session->switches[i])) != 0) {
            json_decref(off);
            return error_no_memory(err);
        }
    }
    json_t *settings = wire_from_settings(&session->wanted.settings, ~session->used_settings);
    json_t *request = json_pack("{ss so so}", "op", "configure", "settings", settings, "off", off);
    return session_require(session, request, 0, NULL, err);
}

/* Whether a setting that the target uses, from `first` on, is not yet as wanted. */
static bool settings_differ(const Session *session, SettingId first)
{
    for (SettingId id = first; id < SETTING_COUNT; id++) {
        if (((session->used_settings >> id) & 1) &&
            session->wanted.settings.values[id] != session->applied.settings.values[id]) {
            return true;
        }
    }
    return false;
}

static Status configure(Session *session, Error *err)
{
    if (session->is_configured && !settings_differ(session, 0) &&
        session->wanted.switches_off == session->applied.switches_off) {
        return STATUS_OK;
    }
    /* Kleene's engine encodes its tables again by itself. */
    if (session->profile && settings_differ(session, SETTING_GROUP_ROWS)) {
        for (SessionTable *table = session->tables; table; table = table->next) {
            table->is_current = false;
        }
    }
    Status status =
        session_offers(session, OPERATION_CONFIGURE) ? send_configuration(session, err) : STATUS_OK;
    if (status == STATUS_OK) {
        status = run_statements(session, session->is_configured ? &session->applied : NULL,
                                &session->wanted, err);
    }
    if (status != STATUS_OK) {
        process_stop(&session->process, 0); /* It is configured halfway. */
        return status;
    }
    session->applied = session->wanted;
    session->is_configured = true;
    return STATUS_OK;
}

static bool lists(const json_t *greeting, const char *key, const char *name)
{
    const json_t *names = json_object_get(greeting, key);
    for (size_t i = 0; i < json_array_size(names); i++) {
        if (text_equals(json_text(json_array_get(names, i)), text_of(name))) {
            return true;
        }
    }
    return false;
}

static Status read_greeting(Session *session, const json_t *greeting, Error *err)
{
    json_int_t protocol = json_integer_value(json_object_get(greeting, "protocol"));
    if (protocol > PROTOCOL_VERSION) {
        return error_set(err, STATUS_UNAVAILABLE,
                         "it speaks protocol %lld, and this Kleene only %d: upgrade Kleene",
                         (long long)protocol, PROTOCOL_VERSION);
    }
    for (Operation operation = 0; operation < OPERATION_COUNT; operation++) {
        session->operations |= (uint32_t)lists(greeting, "operations", operation_names[operation])
                               << operation;
    }
    for (SettingId id = 0; id < SETTING_COUNT; id++) {
        session->used_settings |= (uint32_t)lists(greeting, "settings", setting_info(id)->name)
                                  << id;
    }
    const json_t *switches = json_object_get(greeting, "switches");
    for (size_t i = 0; i < json_array_size(switches) && i < PROFILE_MAX_SWITCHES; i++) {
        session->switches[session->switch_count++] =
            arena_copy_text(&session->arena, json_text(json_array_get(switches, i))).bytes;
    }
    Text version = json_text(json_object_get(greeting, "version"));
    session->version =
        version.length > 0 ? arena_copy_text(&session->arena, version).bytes : "unknown";
    return session->arena.failed ? error_no_memory(err) : STATUS_OK;
}

/* A driver of the base protocol sees only a query, and answers it. */
static Status start(Session *session, Error *err)
{
    session->is_configured = false;
    for (SessionTable *table = session->tables; table; table = table->next) {
        table->is_current = table->exists = false;
    }
    TRY(process_start(&session->process, session->launch.argv, session->launch.environment, err));
    json_t *hello = json_pack("{ss s{si ss}}", "sql", "SELECT 1", "hello", "protocol",
                              PROTOCOL_VERSION, "scratch", session->process.scratch);
    json_t *greeting;
    uint64_t timeout_ms =
        session->profile ? session->profile->rules.start_timeout_ms : SERVER_TIMEOUT_MS;
    Status status = process_ask(&session->process, hello, timeout_ms, &greeting, err);
    json_decref(hello);
    TRY(status);
    if (!session->version) {
        status = read_greeting(session, greeting, err);
    }
    json_decref(greeting);
    return status;
}

static Status unavailable(const Session *session, Status status, Error *err)
{
    if (status != STATUS_INTERNAL && status != STATUS_UNSUPPORTED && status != STATUS_UNAVAILABLE) {
        return status;
    }
    const char *install = session->launch.install;
    return error_set(err, STATUS_UNAVAILABLE, "%s is not available: %.260s%s%s", session->name,
                     err->message, install ? "\nTo get it: " : "", install ? install : "");
}

Status session_prepare(Session *session, Error *err)
{
    if (session->process.pid == 0) {
        TRY(unavailable(session, start(session, err), err));
    }
    return configure(session, err);
}

static Status ask_version(Session *session, const ProfileLine *query, Error *err)
{
    json_t *reply;
    TRY(session_require(session, session_statement(query->value), 0, &reply, err));
    Text version =
        json_text(json_array_get(json_array_get(json_object_get(reply, "result"), 0), 0));
    if (version.length > 0) {
        session->version = arena_copy_text(&session->arena, version).bytes;
    }
    json_decref(reply);
    return session->version ? STATUS_OK : error_no_memory(err);
}

/* Optimizers come and go between releases, so a switch counts only if the engine takes it. */
static Status try_switch(Session *session, const SwitchRule *rule, Error *err)
{
    uint32_t index = session->switch_count++;
    session->switches[index] = rule->name;
    session->switch_lines[index] = rule->line;
    json_t *statements = json_array();
    json_t *reply = NULL;
    uint64_t bit = UINT64_C(1) << index;
    Status status = session_switch_statements(session, 0, bit, statements, err);
    if (status == STATUS_OK) {
        Text sql = json_text(json_array_get(statements, 0));
        status = session_ask(session, session_statement(sql), 0, &reply, err);
    }
    bool taken = reply && !json_is_string(json_object_get(reply, "err"));
    json_decref(statements);
    json_decref(reply);
    TRY(status);
    session->switch_count -= !taken;
    session->applied.switches_off = taken ? bit : 0;
    return configure(session, err);
}

static Status follow_profile(Session *session, const TargetOptions *options, Error *err)
{
    const ProfileRules *rules = &session->profile->rules;
    if (rules->keys[KEY_VERSION_QUERY]) {
        TRY(ask_version(session, rules->keys[KEY_VERSION_QUERY], err));
    }
    TRY(profile_settle(session->profile, session->version, options->allow_incompatible, err));
    session->timeout_ms = options->timeout_ms ? options->timeout_ms : rules->timeout_ms;
    for (size_t i = 0; i < rules->setting_count; i++) {
        session->used_settings |= UINT32_C(1) << rules->settings[i].id;
    }
    TRY(configure(session, err));
    for (uint32_t i = 0; i < rules->switch_count && session->switch_count < PROFILE_MAX_SWITCHES;
         i++) {
        TRY(try_switch(session, &rules->switches[i], err));
    }
    return STATUS_OK;
}

Status session_open(Session *session, const TargetOptions *options, Error *err)
{
    *session =
        (Session){.timeout_ms = options->timeout_ms ? options->timeout_ms : SERVER_TIMEOUT_MS,
                  .wanted.settings = settings_default()};
    if (options->binary) {
        session->name =
            arena_copy_text(&session->arena, text_of(options->name ? options->name : "kleene"))
                .bytes;
        TRY(launch_server(options->binary, options->fault, &session->arena, &session->launch, err));
    } else {
        TRY(profile_load(options->name, &session->profile, err));
        session->name = session->profile->name;
        TRY(launch_profile(session->profile, &session->arena, &session->launch, err));
    }
    if (!session->name) {
        return error_no_memory(err);
    }
    TRY(unavailable(session, start(session, err), err));
    session->launch.install = NULL; /* The engine is there: installing it mends nothing more. */
    return session->profile ? unavailable(session, follow_profile(session, options, err), err)
                            : STATUS_OK;
}

void session_close(Session *session)
{
    process_stop(&session->process, EXIT_GRACE_MS);
    while (session->tables) {
        SessionTable *next = session->tables->next;
        free(session->tables);
        session->tables = next;
    }
    profile_free(session->profile);
    arena_release(&session->arena);
    arena_release(&session->work);
}
