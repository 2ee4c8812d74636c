/* What each keyword of a profile means. */
#include "harness/targets/profile_rules.h"

#include "harness/cli/suggest.h"
#include "harness/targets/template.h"
#include "harness/targets/version.h"

#include <fnmatch.h>
#include <stdlib.h>

enum { DEFAULT_TIMEOUT_MS = 30000, DEFAULT_START_TIMEOUT_MS = 120000, MAX_TIMEOUT_SECONDS = 86400 };

/* Adds `item` to an array in the profile's arena, or returns from the calling function. */
#define PUSH(profile, array, count, item, err)                                                     \
    do {                                                                                           \
        void *grown = arena_grow(&(profile)->arena, (array), (count), sizeof *(array));            \
        if (!grown) {                                                                              \
            return error_no_memory(err);                                                           \
        }                                                                                          \
        (array) = grown;                                                                           \
        (array)[(count)++] = (item);                                                               \
    } while (0)

static Status unknown_name(const char *what, const Suggestion *suggestion, Error *err)
{
    return error_set(err, STATUS_INVALID, "no %s named '%.*s'%s%s", what,
                     TEXT_ARGS(suggestion->typed), suggestion->best ? "; the nearest is " : "",
                     suggestion->best ? suggestion->best : "");
}

static Status list_names(const char *what, Text typed, const char *const *names, size_t name_count,
                         Error *err)
{
    Status status = error_set(err, STATUS_INVALID, "no %s named '%.*s'; choose from %s", what,
                              TEXT_ARGS(typed), names[0]);
    for (size_t i = 1; i < name_count; i++) {
        error_format(err, status, ERROR_NO_OFFSET, "%s, %s", err->message, names[i]);
    }
    return status;
}

/* Sets bit i for each word of `text` that is names[i]. */
static Status read_flags(Text text, const char *what, const char *const *names, size_t name_count,
                         uint32_t *flags, Error *err)
{
    while (text.length > 0) {
        Suggestion suggestion = suggestion_for(profile_next_word(&text));
        size_t i = 0;
        while (i < name_count && !name_equals(suggestion.typed, text_of(names[i]))) {
            suggestion_consider(&suggestion, names[i++]);
        }
        if (i == name_count) {
            return suggestion.best ? unknown_name(what, &suggestion, err)
                                   : list_names(what, suggestion.typed, names, name_count, err);
        }
        *flags |= UINT32_C(1) << i;
    }
    return STATUS_OK;
}

static Status apply_key(Profile *profile, const ProfileLine *line, int key, Error *err)
{
    (void)err;
    if (!profile->rules.keys[key]) {
        profile->rules.keys[key] = line;
    }
    return STATUS_OK;
}

static Status apply_command(Profile *profile, const ProfileLine *line, int key, Error *err)
{
    TRY(template_check(line->value, (const char *[]){"PYTHON", "HERE", NULL}, err));
    return apply_key(profile, line, key, err);
}

static Status apply_timeout(Profile *profile, const ProfileLine *line, int key, Error *err)
{
    ProfileRules *rules = &profile->rules;
    char *end;
    double seconds = strtod(line->value.bytes, &end);
    if (!(seconds >= 0.001 && seconds <= MAX_TIMEOUT_SECONDS) || (*end && strcmp(end, "s") != 0)) {
        return error_set(err, STATUS_INVALID, "expected seconds, up to %d, not '%s'",
                         MAX_TIMEOUT_SECONDS, line->value.bytes);
    }
    if (!rules->keys[key]) {
        *(key == KEY_TIMEOUT ? &rules->timeout_ms : &rules->start_timeout_ms) =
            (uint64_t)(seconds * 1000);
    }
    return apply_key(profile, line, key, err);
}

static Status apply_environment(Profile *profile, const ProfileLine *line, int unused, Error *err)
{
    (void)unused;
    if (strcspn(line->subject.bytes, " \t=") < line->subject.length) {
        return error_set(err, STATUS_INVALID, "write 'env NAME: VALUE'");
    }
    TRY(template_check(line->value, (const char *[]){"PYTHON", "HERE", NULL}, err));
    return profile_lines_add(&profile->arena, &profile->rules.environment, line, err);
}

static Status apply_setup(Profile *profile, const ProfileLine *line, int for_bench, Error *err)
{
    if ((for_bench && !profile->allow_incompatible) || profile_setup_like(&profile->rules, line)) {
        return STATUS_OK;
    }
    return profile_lines_add(&profile->arena, &profile->rules.setup, line, err);
}

static Status apply_spelling(Profile *profile, const ProfileLine *line, int unused, Error *err)
{
    static const char *const names[] = {"1",    "2",    "3",         "4",     "*",
                                        "rest", "type", "precision", "scale", NULL};
    (void)unused;
    FormRule rule = {.line = line};
    TRY(form_parse(line->subject, &rule.form, err));
    TRY(template_check(line->value, names, err));
    FormRules *spellings = &profile->rules.spellings[rule.form.construct];
    PUSH(profile, spellings->items, spellings->count, rule, err);
    return STATUS_OK;
}

/* `pattern` is a name, perhaps with * in it. */
static Status match_features(Profile *profile, Text pattern, Features *out, Error *err)
{
    const char *copy = arena_copy_text(&profile->arena, pattern).bytes;
    if (!copy) {
        return error_no_memory(err);
    }
    Suggestion suggestion = suggestion_for(pattern);
    bool found = false;
    for (Feature feature = 0; feature < FEATURE_COUNT; feature++) {
        if (fnmatch(copy, feature_info(feature)->name, FNM_CASEFOLD) == 0) {
            features_add(out, feature);
            found = true;
        }
    }
    for (Feature feature = 0; !found && feature < FEATURE_COUNT; feature++) {
        suggestion_consider(&suggestion, feature_info(feature)->name);
    }
    return found ? STATUS_OK : unknown_name("feature", &suggestion, err);
}

/* "a+b" is about cases that need both. The generator keeps each, and such cases are refused. */
static Status rate_combination(Profile *profile, FeatureRule rule, Error *err)
{
    for (size_t start = 0, end = 0; end < rule.name.length; start = ++end) {
        while (end < rule.name.length && rule.name.bytes[end] != '+') {
            end++;
        }
        TRY(match_features(profile, text_slice(rule.name, start, end - start), &rule.features,
                           err));
    }
    if (!profile_allows(profile, rule.level)) {
        PUSH(profile, profile->rules.refusals, profile->rules.refusal_count, rule, err);
    }
    return STATUS_OK;
}

static Status rate_features(Profile *profile, FeatureRule rule, Error *err)
{
    ProfileRules *rules = &profile->rules;
    Features matched = {0};
    TRY(match_features(profile, rule.name, &matched, err));
    for (Feature feature = 0; feature < FEATURE_COUNT; feature++) {
        if (features_has(&matched, feature) && !features_has(&rules->decided, feature) &&
            !profile_allows(profile, rule.level)) {
            rule.name = text_of(feature_info(feature)->name);
            rule.features = (Features){0};
            features_add(&rule.features, feature);
            features_remove(&rules->features, feature);
            PUSH(profile, rules->refusals, rules->refusal_count, rule, err);
        }
    }
    features_add_all(&rules->decided, &matched);
    return STATUS_OK;
}

static Status apply_level(Profile *profile, const ProfileLine *line, int level, Error *err)
{
    if (level != LEVEL_COMPATIBLE && line->value.length == 0) {
        return error_set(err, STATUS_INVALID, "give the reason after the ':'");
    }
    if (strcspn(line->subject.bytes, "(>") < line->subject.length) {
        FormRule rule = {.level = (Level)level, .line = line};
        TRY(form_parse(line->subject, &rule.form, err));
        FormRules *levels = &profile->rules.levels[rule.form.construct];
        PUSH(profile, levels->items, levels->count, rule, err);
        return STATUS_OK;
    }
    for (Text rest = line->subject; rest.length > 0;) {
        FeatureRule rule = {
            .name = profile_next_word(&rest), .level = (Level)level, .reason = line->value};
        TRY(memchr(rule.name.bytes, '+', rule.name.length) ? rate_combination(profile, rule, err)
                                                           : rate_features(profile, rule, err));
    }
    return STATUS_OK;
}

static Status apply_hazards(Profile *profile, const ProfileLine *line, int unused, Error *err)
{
    (void)unused;
    const char *names[HAZARD_COUNT];
    for (Hazard hazard = 0; hazard < HAZARD_COUNT; hazard++) {
        names[hazard] = hazard_info(hazard)->name;
    }
    return read_flags(line->subject, "hazard", names, HAZARD_COUNT,
                      &profile->rules.semantics.hazards, err);
}

static Status apply_guards(Profile *profile, const ProfileLine *line, int key, Error *err)
{
    static const char *const names[] = {"and", "or", "coalesce", "case"};
    uint32_t guards = 0;
    TRY(read_flags(line->value, "guard", names, COUNT_OF(names), &guards, err));
    if (!profile->rules.keys[key]) {
        profile->rules.semantics.guards = guards & GUARD_ALL;
    }
    return apply_key(profile, line, key, err);
}

static Status apply_traits(Profile *profile, const ProfileLine *line, int unused, Error *err)
{
    static const char *const names[] = {"folds-constants", "sqlite-collations", "backslash-escapes",
                                        "compares-in-38-digits"};
    (void)unused;
    ProfileRules *rules = &profile->rules;
    TRY(read_flags(line->value, "trait", names, COUNT_OF(names), &rules->traits, err));
    rules->semantics.folds_constants = rules->traits & TRAIT_FOLDS_CONSTANTS;
    return STATUS_OK;
}

static Status apply_error(Profile *profile, const ProfileLine *line, int unused, Error *err)
{
    (void)unused;
    ErrorRule rule;
    if (name_equals(line->subject, text_of("raised"))) {
        rule.kind = ANSWER_RAISED;
    } else if (name_equals(line->subject, text_of("refused"))) {
        rule.kind = ANSWER_REFUSED;
    } else if (name_equals(line->subject, text_of("internal"))) {
        rule.kind = ANSWER_BROKE;
    } else {
        return error_set(err, STATUS_INVALID, "an error is raised, refused or internal, not '%.*s'",
                         TEXT_ARGS(line->subject));
    }
    int code;
    PCRE2_SIZE offset;
    rule.pattern = pcre2_compile((PCRE2_SPTR)line->value.bytes, line->value.length, 0, &code,
                                 &offset, profile->patterns);
    if (!rule.pattern) {
        PCRE2_UCHAR why[128];
        pcre2_get_error_message(code, why, sizeof why);
        return error_set(err, STATUS_INVALID, "bad pattern: %s", (const char *)why);
    }
    PUSH(profile, profile->rules.errors, profile->rules.error_count, rule, err);
    return STATUS_OK;
}

static Status apply_switches(Profile *profile, const ProfileLine *line, int unused, Error *err)
{
    (void)unused;
    ProfileRules *rules = &profile->rules;
    TRY(template_check(line->value, (const char *[]){"off", NULL}, err));
    for (Text rest = line->subject; rest.length > 0;) {
        if (rules->switch_count == PROFILE_MAX_SWITCHES) {
            return error_set(err, STATUS_LIMIT, "more than %d switches", PROFILE_MAX_SWITCHES);
        }
        const char *name = arena_copy_text(&profile->arena, profile_next_word(&rest)).bytes;
        if (!name) {
            return error_no_memory(err);
        }
        rules->switches[rules->switch_count++] = (SwitchRule){name, line};
    }
    return STATUS_OK;
}

static Status apply_setting(Profile *profile, const ProfileLine *line, int unused, Error *err)
{
    (void)unused;
    SettingRule rule = {.line = line};
    if (!setting_find(line->subject, &rule.id)) {
        return error_set(err, STATUS_INVALID, "no setting named '%.*s'", TEXT_ARGS(line->subject));
    }
    TRY(template_check(line->value, (const char *[]){"value", NULL}, err));
    PUSH(profile, profile->rules.settings, profile->rules.setting_count, rule, err);
    return STATUS_OK;
}

enum {
    HAS_SUBJECT = 1 << 0,
    VALUE_OPTIONAL = 1 << 1,
    BEFORE_START = 1 << 2, /* Needed before the version is known, so it takes no range. */
};

typedef struct {
    const char *name;
    Status (*apply)(Profile *profile, const ProfileLine *line, int argument, Error *err);
    int argument;
    unsigned shape;
} Keyword;

static const Keyword keywords[] = {
    {"summary", apply_key, KEY_SUMMARY, BEFORE_START},
    {"command", apply_command, KEY_COMMAND, BEFORE_START},
    {"python", apply_command, KEY_PYTHON, BEFORE_START},
    {"venv", apply_key, KEY_VENV, BEFORE_START},
    {"install", apply_command, KEY_INSTALL, BEFORE_START},
    {"env", apply_environment, 0, BEFORE_START | HAS_SUBJECT | VALUE_OPTIONAL},
    {"version-query", apply_key, KEY_VERSION_QUERY, BEFORE_START},
    {"start-timeout", apply_timeout, KEY_START_TIMEOUT, BEFORE_START},
    {"timeout", apply_timeout, KEY_TIMEOUT, 0},
    {"setup", apply_setup, false, 0},
    {"bench-setup", apply_setup, true, 0},
    {"spell", apply_spelling, 0, HAS_SUBJECT},
    {"compatible", apply_level, LEVEL_COMPATIBLE, HAS_SUBJECT | VALUE_OPTIONAL},
    {"incompatible", apply_level, LEVEL_INCOMPATIBLE, HAS_SUBJECT | VALUE_OPTIONAL},
    {"unsupported", apply_level, LEVEL_UNSUPPORTED, HAS_SUBJECT | VALUE_OPTIONAL},
    {"differs", apply_hazards, 0, HAS_SUBJECT},
    {"guards", apply_guards, KEY_GUARDS, VALUE_OPTIONAL},
    {"traits", apply_traits, 0, 0},
    {"error", apply_error, 0, HAS_SUBJECT},
    {"switch", apply_switches, 0, HAS_SUBJECT},
    {"setting", apply_setting, 0, HAS_SUBJECT},
};

static Status check_shape(const Keyword *keyword, const ProfileLine *line, Error *err)
{
    bool has_subject = keyword->shape & HAS_SUBJECT;
    if (has_subject != (line->subject.length > 0)) {
        return error_set(err, STATUS_INVALID, "'%s' takes %s before the ':'", keyword->name,
                         has_subject ? "a subject" : "nothing");
    }
    if (line->value.length == 0 && !(keyword->shape & VALUE_OPTIONAL)) {
        return error_set(err, STATUS_INVALID, "'%s' needs a value after the ':'", keyword->name);
    }
    if (line->range.length > 0 && (keyword->shape & BEFORE_START)) {
        return error_set(err, STATUS_INVALID,
                         "'%s' takes no version range: it is used before the engine starts",
                         keyword->name);
    }
    return STATUS_OK;
}

static Status apply_line(Profile *profile, const ProfileLine *line, Error *err)
{
    for (size_t i = 0; i < COUNT_OF(keywords); i++) {
        if (name_equals(line->keyword, text_of(keywords[i].name))) {
            TRY(check_shape(&keywords[i], line, err));
            return keywords[i].apply(profile, line, keywords[i].argument, err);
        }
    }
    Suggestion suggestion = suggestion_for(line->keyword);
    for (size_t i = 0; i < COUNT_OF(keywords); i++) {
        suggestion_consider(&suggestion, keywords[i].name);
    }
    return unknown_name("keyword", &suggestion, err);
}

static void *allocate(PCRE2_SIZE size, void *arena)
{
    return arena_alloc(arena, size);
}

static void leave_to_arena(void *memory, void *arena)
{
    (void)memory;
    (void)arena;
}

Status profile_settle(Profile *profile, const char *version, bool allow_incompatible, Error *err)
{
    pcre2_general_context *memory =
        pcre2_general_context_create(allocate, leave_to_arena, &profile->arena);
    profile->patterns = memory ? pcre2_compile_context_create(memory) : NULL;
    if (!profile->patterns) {
        return error_no_memory(err);
    }
    profile->allow_incompatible = allow_incompatible;
    profile->rules = (ProfileRules){.timeout_ms = DEFAULT_TIMEOUT_MS,
                                    .start_timeout_ms = DEFAULT_START_TIMEOUT_MS,
                                    .features = features_all()};
    for (size_t i = 0; i < profile->lines.count; i++) {
        const ProfileLine *line = profile->lines.items[i];
        if ((!version || version_in_range(version, line->range)) &&
            apply_line(profile, line, err) != STATUS_OK) {
            return profile_blame_line(line, err);
        }
    }
    return STATUS_OK;
}
