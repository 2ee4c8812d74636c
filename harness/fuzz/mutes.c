#include "harness/fuzz/mutes.h"

#include "harness/bench/directives.h"
#include "harness/cli/text_file.h"
#include "harness/targets/version.h"

#include <stdlib.h>

enum { MOST_FILE_BYTES = 4 << 20 };

static const char *const key_names[MUTE_KEY_COUNT] = {
    "kind", "blame", "features", "matches", "example", "link", "versions",
};

static Text next_alternative(Text *rest)
{
    return field_next(rest, '|');
}

static bool kind_exists(Text name)
{
    for (VerdictKind kind = VERDICT_WRONG_ROWS; kind < VERDICT_KIND_COUNT; kind++) {
        if (text_equals(name, text_of(verdict_kind_name(kind)))) {
            return true;
        }
    }
    return false;
}

static Status check_features(Text words, Error *err)
{
    for (Text word = word_next(&words); word.length > 0; word = word_next(&words)) {
        word = word.bytes[0] == '!' ? text_slice(word, 1, word.length - 1) : word;
        do {
            Text name = next_alternative(&word);
            Feature feature;
            if (!feature_find(name, &feature)) {
                return error_set(err, STATUS_INVALID, "no feature named '%.*s'", TEXT_ARGS(name));
            }
        } while (word.length > 0);
    }
    return STATUS_OK;
}

static Status check_value(Mutes *mutes, MuteKey key, Text value, Error *err)
{
    bool found;
    switch (key) {
    case MUTE_KIND:
        while (value.length > 0) {
            Text kind = next_alternative(&value);
            if (!kind_exists(kind)) {
                return error_set(err, STATUS_INVALID, "no kind of finding named '%.*s'",
                                 TEXT_ARGS(kind));
            }
        }
        return STATUS_OK;
    case MUTE_FEATURES:
        return check_features(value, err);
    case MUTE_MATCHES:
        if (patterns_search(mutes->patterns, text_of(""), value, &found) != STATUS_OK) {
            return error_set(err, STATUS_INVALID, "not a valid regular expression");
        }
        return STATUS_OK;
    case MUTE_VERSIONS:
        return text_equals(value, text_of("all")) ? STATUS_OK : version_range_check(value, err);
    default:
        return STATUS_OK;
    }
}

static Status set_value(Mutes *mutes, const char *path, Text name, Text value, Error *err)
{
    MuteKey key = 0;
    while (key < MUTE_KEY_COUNT && !name_equals(name, text_of(key_names[key]))) {
        key++;
    }
    if (key == MUTE_KEY_COUNT) {
        return error_set(err, STATUS_INVALID,
                         "'%.*s' is not one of mute, kind, blame, features, matches, example, "
                         "link and versions",
                         TEXT_ARGS(name));
    }
    Mute *mute = &mutes->items[mutes->count - 1];
    if (mute->values[key]) {
        return error_set(err, STATUS_INVALID, "this mute already has '%s'", key_names[key]);
    }
    TRY(check_value(mutes, key, value, err));

    const char *slash = key == MUTE_EXAMPLE && value.bytes[0] != '/' ? strrchr(path, '/') : NULL;
    size_t folder = slash ? (size_t)(slash + 1 - path) : 0;
    char *copy = ARENA_NEW(&mutes->arena, char, folder + value.length + 1);
    if (!copy) {
        return error_no_memory(err);
    }
    memcpy(copy, path, folder);
    memcpy(copy + folder, value.bytes, value.length);
    mute->values[key] = copy;
    return STATUS_OK;
}

static Status add_mute(Mutes *mutes, const char *path, Text name, size_t line, Error *err)
{
    Mute *items = arena_grow(&mutes->arena, mutes->items, mutes->count, sizeof *items);
    const char *copy = arena_copy_text(&mutes->arena, name).bytes;
    const char *path_copy = arena_copy_text(&mutes->arena, text_of(path)).bytes;
    if (!items || !copy || !path_copy) {
        return error_no_memory(err);
    }
    mutes->items = items;
    items[mutes->count++] = (Mute){.name = copy, .path = path_copy, .line = line};
    return STATUS_OK;
}

static Status check_complete(const Mute *mute, Error *err)
{
    for (MuteKey key = MUTE_EXAMPLE; key < MUTE_KEY_COUNT; key++) {
        if (!mute->values[key]) {
            return error_set(err, STATUS_INVALID, "mute '%s' has no '%s'", mute->name,
                             key_names[key]);
        }
    }
    if (!mute->values[MUTE_FEATURES] && !mute->values[MUTE_MATCHES]) {
        return error_set(err, STATUS_INVALID, "mute '%s' needs 'features' or 'matches'",
                         mute->name);
    }
    return STATUS_OK;
}

static Status check_format(Text word, Text value, Error *err)
{
    char *end = NULL;
    char digits[16] = "";
    memcpy(digits, value.bytes, value.length < sizeof digits ? value.length : 0);
    long version = strtol(digits, &end, 10);
    if (!text_equals(word, text_of("kleene-mutes")) || version < 1 || *end != '\0') {
        return error_set(err, STATUS_INVALID, "a file of mutes starts with 'kleene-mutes %d'",
                         MUTES_FORMAT_VERSION);
    }
    if (version > MUTES_FORMAT_VERSION) {
        return error_set(err, STATUS_INVALID, "format %ld is from a newer release of Kleene",
                         version);
    }
    return STATUS_OK;
}

/* On failure `*line` is where. */
static Status parse_lines(Mutes *mutes, const char *path, Text text, size_t *line, Error *err)
{
    uint32_t first = mutes->count;
    bool has_format = false;
    LineReader reader = {.rest = text};
    for (Text rest; line_next(&reader, &rest);) {
        Text word = word_next(&rest);
        Text value = line_trim(rest);
        *line = reader.number;
        if (word.length == 0 || word.bytes[0] == '#') {
            continue;
        }
        if (value.length == 0) {
            return error_set(err, STATUS_INVALID, "'%.*s' needs a value", TEXT_ARGS(word));
        }
        if (!has_format) {
            TRY(check_format(word, value, err));
            has_format = true;
        } else if (name_equals(word, text_of("mute"))) {
            TRY(add_mute(mutes, path, value, reader.number, err));
        } else if (mutes->count == first) {
            return error_set(err, STATUS_INVALID, "expected 'mute NAME'");
        } else {
            TRY(set_value(mutes, path, word, value, err));
        }
    }
    for (uint32_t i = first; i < mutes->count; i++) {
        *line = mutes->items[i].line;
        TRY(check_complete(&mutes->items[i], err));
    }
    return STATUS_OK;
}

Status mutes_parse(Mutes *mutes, const char *path, Text text, Error *err)
{
    if (!mutes->patterns && !(mutes->patterns = patterns_open())) {
        return error_no_memory(err);
    }
    size_t line = 1;
    Status status = parse_lines(mutes, path, text, &line, err);
    if (status != STATUS_OK) {
        error_format(err, status, ERROR_NO_OFFSET, "%s:%zu: %s", path, line, err->message);
    }
    return status;
}

Status mutes_read(Mutes *mutes, const char *path, Error *err)
{
    Buffer text = {0};
    Status status = text_file_read(path, MOST_FILE_BYTES, &text, err);
    if (status == STATUS_OK) {
        status = mutes_parse(mutes, path, buffer_text(&text), err);
    }
    buffer_release(&text);
    return status;
}

bool mute_is_for_version(const Mute *mute, const char *version)
{
    const char *range = mute->values[MUTE_VERSIONS];
    return strcmp(range, "all") == 0 || version_in_range(version, text_of(range));
}

/* Whether one of `a|b|c` is among the space-separated `words`. */
static bool any_among(Text alternatives, const char *words)
{
    while (alternatives.length > 0) {
        Text wanted = next_alternative(&alternatives);
        Text rest = text_of(words);
        for (Text word = word_next(&rest); word.length > 0; word = word_next(&rest)) {
            if (name_equals(word, wanted)) {
                return true;
            }
        }
    }
    return false;
}

static bool has_features(Text wanted, const char *features)
{
    for (Text word = word_next(&wanted); word.length > 0; word = word_next(&wanted)) {
        size_t negated = word.bytes[0] == '!';
        if (any_among(text_slice(word, negated, word.length - negated), features) == negated) {
            return false;
        }
    }
    return true;
}

static bool has_kind(const char *wanted, VerdictKind kind)
{
    return any_among(text_of(wanted), verdict_kind_name(kind)) ||
           any_among(text_of(wanted), verdict_kind_name(verdict_family(kind)));
}

static bool matches(const Mutes *mutes, const Mute *mute, const Finding *finding, Text whole)
{
    const char *const *values = mute->values;
    bool found = true;
    return (!values[MUTE_KIND] || has_kind(values[MUTE_KIND], finding->kind)) &&
           (!values[MUTE_BLAME] ||
            any_among(text_of(values[MUTE_BLAME]), finding_text(finding, FIELD_BLAME))) &&
           (!values[MUTE_FEATURES] ||
            has_features(text_of(values[MUTE_FEATURES]), finding_text(finding, FIELD_FEATURES))) &&
           (!values[MUTE_MATCHES] ||
            (patterns_search(mutes->patterns, whole, text_of(values[MUTE_MATCHES]), &found) ==
                 STATUS_OK &&
             found));
}

Status mutes_match(const Mutes *mutes, const char *version, const Finding *finding, uint32_t *out,
                   Error *err)
{
    Buffer whole = {0};
    buffer_printf(&whole, "%s%s\n%s", finding_text(finding, FIELD_TABLE),
                  finding_text(finding, FIELD_SQL), finding_text(finding, FIELD_SUMMARY));
    Status status = buffer_status(&whole, err);
    *out = 0;
    for (uint32_t i = 0; status == STATUS_OK && i < mutes->count && *out == 0; i++) {
        const Mute *mute = &mutes->items[i];
        if (mute_is_for_version(mute, version) &&
            matches(mutes, mute, finding, buffer_text(&whole))) {
            *out = i + 1;
        }
    }
    buffer_release(&whole);
    return status;
}

void mute_print_draft(Buffer *out, const Finding *finding, const char *version)
{
    const char *file = finding_text(finding, FIELD_FILE);
    const char *slash = strrchr(file, '/');
    const char *number = version + strcspn(version, "0123456789");
    int length = (int)strspn(number, "0123456789.");
    length -= length > 0 && number[length - 1] == '.';
    buffer_printf(out, "\n# %s\nmute %s\n", finding_text(finding, FIELD_CAUSE),
                  finding_text(finding, FIELD_TOKEN));
    buffer_printf(out, "    kind      %s\n", verdict_kind_name(verdict_family(finding->kind)));
    buffer_printf(out, "    blame     %s\n", finding_text(finding, FIELD_BLAME));
    if (finding->fields[FIELD_FEATURES].length > 0) {
        buffer_printf(out, "    features  %s\n", finding_text(finding, FIELD_FEATURES));
    } else {
        buffer_puts(out, "    matches   SELECT\n");
    }
    buffer_printf(out, "    example   %s\n", slash ? slash + 1 : file);
    buffer_puts(out, "    link      not reported yet\n");
    buffer_printf(out, "    versions  %s%.*s\n", length > 0 ? "=" : "all", length, number);
}

void mutes_release(Mutes *mutes)
{
    patterns_close(mutes->patterns);
    arena_release(&mutes->arena);
    *mutes = (Mutes){0};
}
