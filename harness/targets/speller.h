/* Builds SQL from the leaves up, by a profile's spellings. For dialect.c. */
#ifndef KLEENE_HARNESS_TARGETS_SPELLER_H
#define KLEENE_HARNESS_TARGETS_SPELLER_H

#include "harness/targets/profile_rules.h"

/* Set the first four fields, and release `scratch` at the end. */
typedef struct {
    const Profile *profile;
    const Schema *schema; /* NULL without FROM. */
    Arena *arena;
    Error *err;
    Buffer scratch;
    size_t bytes_built;
} Speller;

/* Some SQL, in the speller's arena. */
typedef struct {
    Text text;
    Facts facts;
    bool parenthesized; /* By one pair of parentheses around all of it. */
} Piece;

/* Stands for a collation where any will do. */
#define COLLATION_ANY COLLATION_COUNT

/* Moves the scratch buffer's contents into the arena. */
Status speller_keep(Speller *speller, Text *out);

/* Fills in the first spelling whose form matches. The result has `type` and `collation`. */
Status spell_construct(Speller *speller, Construct construct, const Piece *operands, uint32_t count,
                       Type type, Collation collation, Piece *out);

Status spell_name(Speller *speller, Text name, Piece *out);

/* `facts` adds to what the forms see of the literal. */
Status spell_literal(Speller *speller, Value value, Type type, Facts facts, Piece *out);

/* Whether a column can be declared with `collation`. If not, the profile may imitate it. */
bool speller_declares(const Speller *speller, Collation collation);

/* A bare NULL gets the type `wanted`, and text is put under `collation`. */
Status spell_expression(Speller *speller, const Typed *node, Type wanted, Collation collation,
                        Piece *out);

/* A LIKE or REGEXP, put as one that ignores case. It borrows from the tree. */
typedef struct {
    Construct construct;
    const Typed *subject;
    Value pattern;
} CaselessTest;

/* Whether `node` is such a test, and the profile spells it. */
bool caseless_find(const Speller *speller, const Typed *node, CaselessTest *out);
Status caseless_spell(Speller *speller, const CaselessTest *test, Piece *out);

/* Without its outer parentheses. */
static inline Text piece_bare(const Piece *piece)
{
    return piece->parenthesized ? text_slice(piece->text, 1, piece->text.length - 2) : piece->text;
}

#endif
