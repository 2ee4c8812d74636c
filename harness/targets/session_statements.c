/* The SQL that takes an engine from one configuration to another. */
#include "harness/targets/session.h"

#include "harness/targets/template.h"
#include "harness/targets/wire.h"

static Status add_expanded(const ProfileLine *line, const char *name, Buffer *value, bool changed,
                           json_t *out, Error *err)
{
    Placeholder placeholder = {name, buffer_text(value)};
    Buffer statement = {0};
    Status status = buffer_status(value, err);
    if (status == STATUS_OK) {
        status = template_expand(&statement, line->value,
                                 &(TemplateValues){&placeholder, 1, changed}, err);
    }
    if (status == STATUS_OK &&
        json_array_append_new(out, json_from_text(buffer_text(&statement))) != 0) {
        status = error_no_memory(err);
    }
    buffer_release(&statement);
    buffer_release(value);
    return status;
}

/* What a statement such as SET assigns, without its quotes. */
static Text assigned_value(const ProfileLine *line)
{
    const char *value = strchr(line->value.bytes, '=') + 1;
    value += strspn(value, " '");
    return (Text){value, strcspn(value, "'")};
}

/* With every switch of the line on, an option goes back to where set-up put it. A list of what is
 * off keeps what set-up put there. */
static Status add_switch_line(const ProfileRules *rules, const ProfileLine *line, Buffer *off,
                              json_t *out, Error *err)
{
    const ProfileLine *setup = profile_setup_like(rules, line);
    if (setup && off->length == 0) {
        return json_array_append_new(out, json_from_text(setup->value)) == 0 ? STATUS_OK
                                                                             : error_no_memory(err);
    }
    if (setup && assigned_value(setup).length > 0) {
        buffer_printf(off, ",%.*s", TEXT_ARGS(assigned_value(setup)));
    }
    return add_expanded(line, "off", off, off->length > 0, out, err);
}

/* One statement for each line of switches in which one changes. */
Status session_switch_statements(const Session *session, uint64_t from, uint64_t to, json_t *out,
                                 Error *err)
{
    for (uint32_t i = 0; i < session->switch_count;) {
        const ProfileLine *line = session->switch_lines[i];
        Buffer off = {0};
        bool changes = false;
        for (; i < session->switch_count && session->switch_lines[i] == line; i++) {
            changes |= ((from ^ to) >> i) & 1;
            if ((to >> i) & 1) {
                buffer_printf(&off, "%s%s", off.length > 0 ? "," : "", session->switches[i]);
            }
        }
        if (line && changes) {
            TRY(add_switch_line(&session->profile->rules, line, &off, out, err));
        }
        buffer_release(&off);
    }
    return STATUS_OK;
}

Status session_statements(const Session *session, const Configuration *from,
                          const Configuration *to, json_t *out, Error *err)
{
    if (!session->profile) {
        return STATUS_OK;
    }
    const ProfileRules *rules = &session->profile->rules;
    for (size_t i = 0; !from && i < rules->setup.count; i++) {
        if (json_array_append_new(out, json_from_text(rules->setup.items[i]->value)) != 0) {
            return error_no_memory(err);
        }
    }
    for (size_t i = 0; i < rules->setting_count; i++) {
        SettingId id = rules->settings[i].id;
        uint32_t value = to->settings.values[id];
        if (!from || from->settings.values[id] != value) {
            Buffer text = {0};
            setting_print_value(&text, id, value);
            TRY(add_expanded(rules->settings[i].line, "value", &text,
                             value != setting_info(id)->initial, out, err));
        }
    }
    return session_switch_statements(session, from ? from->switches_off : 0, to->switches_off, out,
                                     err);
}
