/* Kleene's statements in another engine's SQL, as its profile spells them. Results live in the
 * given arena. What the profile refuses or has no spelling for gives STATUS_UNSUPPORTED. */
#ifndef KLEENE_HARNESS_TARGETS_DIALECT_H
#define KLEENE_HARNESS_TARGETS_DIALECT_H

#include "harness/targets/profile.h"

typedef struct {
    Text sql;
    Schema result; /* The types that Kleene gives the outputs. */
} Translation;

/* `schema` is NULL without FROM. */
Status dialect_select(const Profile *profile, Arena *arena, const Schema *schema,
                      const Select *select, Translation *out, Error *err);

/* The names and types of the outputs. */
Status dialect_result(Arena *arena, const Schema *schema, const Select *select, Schema *out,
                      Error *err);

Status dialect_create(const Profile *profile, Arena *arena, const Schema *schema, Text *out,
                      Error *err);
Status dialect_drop(const Profile *profile, Arena *arena, Text table, Text *out, Error *err);

/* One INSERT of rows from `*row` on, which it moves past them. There must be such a row. */
Status dialect_insert(const Profile *profile, Arena *arena, const Dataset *table, size_t *row,
                      Text *out, Error *err);

#endif
