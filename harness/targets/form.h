/* Forms: the patterns, such as divide(INTEGER, literal) -> INTEGER, by which a profile picks the
 * uses of a construct that a line applies to. */
#ifndef KLEENE_HARNESS_TARGETS_FORM_H
#define KLEENE_HARNESS_TARGETS_FORM_H

#include "engine/base/error.h"
#include "oracle/typing.h"

/* The first constructs are the kinds of node, their negations and the functions. */
typedef enum {
    CONSTRUCT_NEGATED = AST_KIND_COUNT,
    CONSTRUCT_CALLED = 2 * AST_KIND_COUNT,
    CONSTRUCT_NULL = CONSTRUCT_CALLED + CALLEE_COUNT,
    CONSTRUCT_INFINITY,
    CONSTRUCT_NEGATIVE_INFINITY,
    CONSTRUCT_NEGATIVE_ZERO,
    CONSTRUCT_ILIKE,
    CONSTRUCT_NOT_ILIKE,
    CONSTRUCT_IREGEXP,
    CONSTRUCT_NOT_IREGEXP,
    CONSTRUCT_CONVERT,
    CONSTRUCT_TYPE,
    CONSTRUCT_NAME,
    CONSTRUCT_SORT_KEY,
    CONSTRUCT_COLUMN_DEFINITION,
    CONSTRUCT_CREATE,
    CONSTRUCT_INSERT,
    CONSTRUCT_DROP,
    CONSTRUCT_COUNT
} Construct;

/* What is known of an operand or a result, as a set: its type, its collation, and these. */
typedef uint32_t Facts;

enum {
    FACT_FIRST_COLLATION = 1 << 8,
    FACT_NULL = 1 << 16, /* The literal NULL. */
    FACT_LITERAL = 1 << 17,
    FACT_COLUMN = 1 << 18,
    FACT_CONSTANT = 1 << 19, /* Reads no column, or may fold to a branch that reads none. */
    FACT_COMPARED = 1 << 20,
    FACT_ANY = 1 << 21,
};

static inline Facts facts_of(Type type, Collation collation)
{
    return FACT_ANY | 1U << type.kind | (Facts)FACT_FIRST_COLLATION << collation;
}

enum { FORM_MAX_OPERANDS = 4, FORM_MAX_WORDS = 3 };

typedef struct {
    Facts one_of[FORM_MAX_WORDS]; /* One fact of each of these that is not zero. */
    Facts none_of;
} FormOperand;

typedef struct {
    Construct construct;
    FormOperand operands[FORM_MAX_OPERANDS];
    uint32_t operand_count;
    bool repeats_last; /* Written "...": the last pattern stands for one operand or more. */
    bool any_operands; /* Written without parentheses. */
    FormOperand result;
} Form;

Construct construct_of(const Typed *node);
const char *construct_name(Construct construct);

Status form_parse(Text text, Form *out, Error *err);
bool form_matches(const Form *form, const Facts *operands, uint32_t operand_count, Facts result);

#endif
