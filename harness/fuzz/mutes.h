/* Known findings, which are counted but do not fail a run. docs/fuzzing.md gives the format. */
#ifndef KLEENE_HARNESS_FUZZ_MUTES_H
#define KLEENE_HARNESS_FUZZ_MUTES_H

#include "harness/fuzz/finding.h"
#include "oracle/patterns.h"

enum { MUTES_FORMAT_VERSION = 1 };

typedef enum {
    MUTE_KIND,
    MUTE_BLAME,
    MUTE_FEATURES,
    MUTE_MATCHES,
    MUTE_EXAMPLE, /* Made relative to the working directory. */
    MUTE_LINK,
    MUTE_VERSIONS,
    MUTE_KEY_COUNT
} MuteKey;

typedef struct {
    const char *name;
    const char *values[MUTE_KEY_COUNT]; /* NULL where not given. */
    const char *path;
    size_t line;
} Mute;

/* A zeroed Mutes is empty. It owns all that it points to. */
typedef struct {
    Mute *items;
    uint32_t count;
    Patterns *patterns;
    Arena arena;
} Mutes;

/* Each adds the file's mutes. Messages give the file and the line. */
Status mutes_read(Mutes *mutes, const char *path, Error *err);
Status mutes_parse(Mutes *mutes, const char *path, Text text, Error *err);

bool mute_is_for_version(const Mute *mute, const char *version);

/* The first mute, from 1, for that version of the target that matches; or 0. */
Status mutes_match(const Mutes *mutes, const char *version, const Finding *finding, uint32_t *out,
                   Error *err);

/* Appends a mute for the finding, for its reader to edit. */
void mute_print_draft(Buffer *out, const Finding *finding, const char *version);

void mutes_release(Mutes *mutes);

#endif
