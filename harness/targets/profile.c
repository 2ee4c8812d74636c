/* The questions that a profile answers. */
#include "harness/targets/profile_rules.h"

#include "generators/case.h"
#include "harness/targets/dialect.h"

#include <strings.h>

Features profile_features(const Profile *profile)
{
    return profile->rules.features;
}

const Semantics *profile_semantics(const Profile *profile)
{
    return &profile->rules.semantics;
}

const char *profile_mutes_path(const Profile *profile, size_t index)
{
    return index < profile->mutes_count ? profile->mutes[index] : NULL;
}

bool profile_allows(const Profile *profile, Level level)
{
    return level == LEVEL_COMPATIBLE ||
           (level == LEVEL_INCOMPATIBLE && profile->allow_incompatible);
}

/* `SET name` or `PRAGMA name` from a statement that goes on with `=`; otherwise nothing. */
static Text assigned_option(Text statement)
{
    size_t length = strcspn(statement.bytes, "=");
    bool assigns = length < statement.length && (strncasecmp(statement.bytes, "SET ", 4) == 0 ||
                                                 strncasecmp(statement.bytes, "PRAGMA ", 7) == 0);
    while (assigns && statement.bytes[length - 1] == ' ') {
        length--;
    }
    return text_slice(statement, 0, assigns ? length : 0);
}

const ProfileLine *profile_setup_like(const ProfileRules *rules, const ProfileLine *line)
{
    Text option = assigned_option(line->value);
    for (size_t i = 0; option.length > 0 && i < rules->setup.count; i++) {
        if (name_equals(assigned_option(rules->setup.items[i]->value), option)) {
            return rules->setup.items[i];
        }
    }
    return NULL;
}

Status profile_check_features(const Profile *profile, const Dataset *table, const Select *select,
                              Error *err)
{
    Case c = {.table = table, .select = select, .settings = settings_default()};
    Features needed;
    Status status = case_features(&c, &needed, err);
    if (status != STATUS_OK) {
        return status == STATUS_NO_MEMORY ? status : (err->status = STATUS_UNSUPPORTED);
    }
    for (size_t i = 0; i < profile->rules.refusal_count; i++) {
        const FeatureRule *rule = &profile->rules.refusals[i];
        if (features_has_all(&needed, &rule->features)) {
            return error_set(err, STATUS_UNSUPPORTED, "%.*s: %.*s", TEXT_ARGS(rule->name),
                             TEXT_ARGS(rule->reason));
        }
    }
    return STATUS_OK;
}

Status profile_accepts(const Profile *profile, const Dataset *table, const Select *select,
                       Error *err)
{
    TRY(profile_check_features(profile, table, select, err));
    Arena arena = {0};
    Text create;
    Translation translation;
    Status status =
        table ? dialect_create(profile, &arena, &table->schema, &create, err) : STATUS_OK;
    if (status == STATUS_OK) {
        status = dialect_select(profile, &arena, table ? &table->schema : NULL, select,
                                &translation, err);
    }
    arena_release(&arena);
    return status;
}

Status profile_vouches_for(const Profile *profile, const char *version, const Dataset *table,
                           const Select *select, Error *err)
{
    Profile strict = {.name = profile->name, .lines = profile->lines};
    Status status = profile_settle(&strict, version, false, err);
    if (status == STATUS_OK) {
        status = profile_accepts(&strict, table, select, err);
    }
    arena_release(&strict.arena);
    return status;
}

static Text first_line(Text message)
{
    const char *newline = memchr(message.bytes, '\n', message.length);
    return newline ? text_slice(message, 0, (size_t)(newline - message.bytes)) : message;
}

Status profile_sort_error(const Profile *profile, Text message, Answer *answer, Error *err)
{
    pcre2_match_data *match = pcre2_match_data_create(2, NULL);
    if (!match) {
        return error_no_memory(err);
    }
    for (size_t i = 0; i < profile->rules.error_count; i++) {
        const ErrorRule *rule = &profile->rules.errors[i];
        int groups = pcre2_match(rule->pattern, (PCRE2_SPTR)message.bytes, message.length, 0, 0,
                                 match, NULL);
        if (groups < 0) {
            continue;
        }
        const PCRE2_SIZE *ends = pcre2_get_ovector_pointer(match);
        bool grouped = rule->kind == ANSWER_REFUSED && groups != 1 && ends[2] < ends[3];
        Text shown =
            grouped ? text_slice(message, ends[2], ends[3] - ends[2]) : first_line(message);
        answer->kind = rule->kind;
        if (grouped) {
            error_format(&answer->unsorted, STATUS_UNSUPPORTED, ERROR_NO_OFFSET, "%.*s",
                         TEXT_ARGS(message));
        }
        error_format(&answer->error,
                     rule->kind == ANSWER_REFUSED ? STATUS_UNSUPPORTED
                     : rule->kind == ANSWER_BROKE ? STATUS_INTERNAL
                                                  : STATUS_RAISED,
                     ERROR_NO_OFFSET, "%.*s", TEXT_ARGS(shown));
        break;
    }
    pcre2_match_data_free(match);
    return STATUS_OK;
}
