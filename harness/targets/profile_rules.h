/* The inside of a profile, for this folder only. All of it lives in the profile's arena. */
#ifndef KLEENE_HARNESS_TARGETS_PROFILE_RULES_H
#define KLEENE_HARNESS_TARGETS_PROFILE_RULES_H

#include "harness/targets/form.h"
#include "harness/targets/profile.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

enum { PROFILE_FORMAT = 1, PROFILE_MAX_SWITCHES = 64 };

/* keyword subject @ range: value */
typedef struct {
    const char *path;
    size_t number;
    Text keyword;
    Text subject;
    Text range;
    Text value; /* NUL-terminated. */
} ProfileLine;

typedef struct {
    const ProfileLine **items;
    size_t count;
} ProfileLines;

typedef enum { LEVEL_COMPATIBLE, LEVEL_INCOMPATIBLE, LEVEL_UNSUPPORTED } Level;

/* The level of a case that needs all of `features`. */
typedef struct {
    Features features;
    Text name;
    Level level;
    Text reason;
} FeatureRule;

/* A spelling, or the level of a form. */
typedef struct {
    Form form;
    Level level;
    const ProfileLine *line;
} FormRule;

typedef struct {
    FormRule *items;
    size_t count;
} FormRules;

typedef struct {
    AnswerKind kind;
    pcre2_code *pattern;
} ErrorRule;

typedef struct {
    const char *name;
    const ProfileLine *line; /* Shared by the switches that one statement sets together. */
} SwitchRule;

typedef struct {
    SettingId id;
    const ProfileLine *line;
} SettingRule;

/* The keywords of which only the first line counts. */
typedef enum {
    KEY_SUMMARY,
    KEY_COMMAND,
    KEY_PYTHON,
    KEY_VENV,
    KEY_INSTALL,
    KEY_VERSION_QUERY,
    KEY_TIMEOUT,
    KEY_START_TIMEOUT,
    KEY_GUARDS,
    KEY_COUNT
} ProfileKey;

enum {
    TRAIT_FOLDS_CONSTANTS = 1 << 0,
    TRAIT_SQLITE_COLLATIONS =
        1 << 1, /* Chooses collations as Kleene does: print them as written. */
    TRAIT_BACKSLASH_ESCAPES = 1 << 2, /* In text literals. */
    TRAIT_COMPARES_IN_38_DIGITS = 1 << 3,
};

/* What the lines in force say. Where rules overlap, the first counts. */
typedef struct {
    const ProfileLine *keys[KEY_COUNT];
    uint64_t timeout_ms;
    uint64_t start_timeout_ms;
    ProfileLines environment;
    ProfileLines setup;

    Features features;
    Features decided;
    FeatureRule *refusals;
    size_t refusal_count;
    FormRules spellings[CONSTRUCT_COUNT];
    FormRules levels[CONSTRUCT_COUNT];
    Semantics semantics;
    uint32_t traits;

    ErrorRule *errors;
    size_t error_count;
    SwitchRule switches[PROFILE_MAX_SWITCHES];
    uint32_t switch_count;
    SettingRule *settings;
    size_t setting_count;
} ProfileRules;

struct Profile {
    Arena arena;
    const char *name; /* Of its file, without the folder or the extension. */
    const char **mutes;
    size_t mutes_count;
    ProfileLines lines; /* With those of included files in their place. */
    bool allow_incompatible;
    pcre2_compile_context *patterns; /* Allocates from the arena. */
    ProfileRules rules;
};

/* Splits the first word off `*rest`; empty at the end. */
Text profile_next_word(Text *rest);

Status profile_lines_add(Arena *arena, ProfileLines *lines, const ProfileLine *line, Error *err);

/* Reads `text`, lines without a heading, and puts them before all others. They take effect when
 * the profile is next settled; to undo this, put back the old `profile->lines`. */
Status profile_prepend(Profile *profile, Text text, Error *err);

/* Puts the line's place before the message in `err`, and returns its status. */
Status profile_blame_line(const ProfileLine *line, Error *err);

/* Whether the engine is sent what has this level. */
bool profile_allows(const Profile *profile, Level level);

/* Sorts the error in `answer` by the profile's patterns. A refusal's message is cut down to the
 * pattern's first group, if it has one, so that refusals can be counted by reason. */
Status profile_sort_error(const Profile *profile, Text message, Answer *answer, Error *err);

/* profile_accepts, short of spelling the query. */
Status profile_check_features(const Profile *profile, const Dataset *table, const Select *select,
                              Error *err);

/* The set-up statement that assigns the same option as `line`, or NULL. */
const ProfileLine *profile_setup_like(const ProfileRules *rules, const ProfileLine *line);

#endif
