#include "harness/fuzz/shape.h"

#include "generators/facts.h"

#include <ctype.h>

/* Operators, and then what is unusual about their operands. The shrinker takes away all of these
 * that it can, so those that are left belong to the cause. */
typedef enum {
    MARK_AND,
    MARK_OR,
    MARK_NOT,
    MARK_COMPARE,
    MARK_NULL_TEST,
    MARK_DISTINCT, /* And IS TRUE, which engines turn into it. */
    MARK_IN,
    MARK_LIKE,
    MARK_REGEXP,
    MARK_CASE,
    MARK_ARITHMETIC,
    MARK_CAST,
    MARK_FUNCTION,
    MARK_AGGREGATE,
    MARK_ORDER,
    MARK_LIMIT,
    MARK_REPEAT,    /* Some subexpression comes twice. */
    MARK_JUNCTION,  /* AND or OR, in a broad shape. */
    MARK_GUARD,     /* Stands for whatever raised where CASE or COALESCE should guard it. */
    MARK_CONDITION, /* That CASE or COALESCE is BOOLEAN, which engines rewrite by other rules. */

    MARK_CONSTANT,
    MARK_NULL,
    MARK_COLLATION,
    MARK_DECIMAL,
    MARK_LARGE_NUMBER,
    MARK_NEGATIVE_ZERO,
    MARK_NON_ASCII,
    MARK_NONE
} Mark;

static const char *const mark_names[MARK_NONE] = {
    "and",      "or",        "not",     "compare",      "null-test",     "distinct",  "in",
    "like",     "regexp",    "case",    "arithmetic",   "cast",          "function",  "aggregate",
    "order-by", "limit",     "repeat",  "junction",     "guard",         "condition", "constant",
    "null",     "collation", "decimal", "large-number", "negative-zero", "non-ascii",
};

static const struct {
    Feature feature;
    Mark mark;
} value_marks[] = {
    {FEATURE_COLLATE_COLUMN, MARK_COLLATION},  {FEATURE_TYPE_DECIMAL, MARK_DECIMAL},
    {FEATURE_INTEGER_WIDE, MARK_LARGE_NUMBER}, {FEATURE_REAL_INFINITY, MARK_LARGE_NUMBER},
    {FEATURE_REAL_EXTREME, MARK_LARGE_NUMBER}, {FEATURE_REAL_NEGATIVE_ZERO, MARK_NEGATIVE_ZERO},
    {FEATURE_TEXT_NON_ASCII, MARK_NON_ASCII},
};

static uint64_t bit(Mark mark)
{
    return mark == MARK_NONE ? 0 : UINT64_C(1) << mark;
}

static Mark mark_of_operator(const Ast *ast)
{
    switch (ast->kind) {
    case AST_PLUS:
        return MARK_NONE;
    case AST_COLLATE:
        return MARK_COLLATION;
    case AST_AND:
    case AST_BETWEEN:
        return MARK_AND;
    case AST_OR:
        return MARK_OR;
    case AST_NOT:
        return MARK_NOT;
    case AST_IS_NULL:
        return MARK_NULL_TEST;
    case AST_IS_TRUE:
    case AST_IS_FALSE:
    case AST_IS_DISTINCT:
        return MARK_DISTINCT;
    case AST_IN:
        return MARK_IN;
    case AST_LIKE:
        return MARK_LIKE;
    case AST_REGEXP:
        return MARK_REGEXP;
    case AST_CASE:
    case AST_SIMPLE_CASE:
    case AST_COALESCE:
    case AST_NULLIF:
        return MARK_CASE;
    case AST_CAST:
        return MARK_CAST;
    case AST_CONCAT:
    case AST_CALL:
        return MARK_FUNCTION;
    default:
        return ast_is_aggregate(ast)  ? MARK_AGGREGATE
               : ast->kind >= AST_ADD ? MARK_ARITHMETIC
                                      : MARK_COMPARE;
    }
}

static uint64_t marks_of_leaf(const Dataset *table, const Ast *leaf)
{
    Features needs = {0};
    bool has_null = false;
    uint32_t column;
    if (leaf->kind == AST_LITERAL) {
        facts_of_value(&leaf->value, leaf->type, &needs);
        has_null = leaf->value.kind == TYPE_NULL;
    } else if (table && schema_find(&table->schema, leaf->name, &column)) {
        facts_of_column(table, column, &needs);
        for (size_t row = 0; row < table->row_count && !has_null; row++) {
            has_null = dataset_get(table, row, column).kind == TYPE_NULL;
        }
    }
    uint64_t marks = has_null ? bit(MARK_NULL) : 0;
    marks |= leaf->value.kind == TYPE_DECIMAL ? bit(MARK_DECIMAL) : 0;
    for (size_t i = 0; i < COUNT_OF(value_marks); i++) {
        marks |= features_has(&needs, value_marks[i].feature) ? bit(value_marks[i].mark) : 0;
    }
    return marks;
}

enum { MOST_COMPARED_NODES = 64 };

typedef struct {
    const Dataset *table;
    uint64_t marks;
    bool guards_work; /* CASE or COALESCE may skip an operand that may raise. */
    bool guards_condition;
    const Ast *seen[MOST_COMPARED_NODES];
    size_t seen_count;
} Survey;

static void look_for_repeat(Survey *survey, const Ast *ast)
{
    for (size_t i = 0; i < survey->seen_count; i++) {
        survey->marks |= ast_equals(survey->seen[i], ast) ? bit(MARK_REPEAT) : 0;
    }
    if (survey->seen_count < MOST_COMPARED_NODES) {
        survey->seen[survey->seen_count++] = ast;
    }
}

static bool may_raise(const Ast *ast)
{
    Mark mark = ast->operand_count > 0 ? mark_of_operator(ast) : MARK_NONE;
    bool found = mark == MARK_ARITHMETIC || mark == MARK_CAST || mark == MARK_FUNCTION ||
                 mark == MARK_REGEXP;
    for (uint32_t i = 0; !found && i < ast->operand_count; i++) {
        found = may_raise(ast->operands[i]);
    }
    return found;
}

/* The last operand of CASE or COALESCE is always a branch. */
static bool has_condition_for_branch(const Ast *ast)
{
    const Ast *branch = ast->operands[ast->operand_count - 1];
    if (branch->operand_count == 0) {
        return branch->kind == AST_LITERAL && branch->value.kind == TYPE_BOOLEAN;
    }
    return mark_of_operator(branch) <= MARK_REGEXP;
}

/* Gives whether the expression holds a column. */
static bool add_marks(Survey *survey, const Ast *ast)
{
    if (!ast) {
        return false;
    }
    if (ast->kind == AST_LITERAL || ast->kind == AST_COLUMN) {
        survey->marks |= marks_of_leaf(survey->table, ast);
        return ast->kind == AST_COLUMN;
    }
    bool has_column = false;
    bool is_guard = mark_of_operator(ast) == MARK_CASE && ast->kind != AST_NULLIF;
    for (uint32_t i = 0; i < ast->operand_count; i++) {
        has_column |= add_marks(survey, ast->operands[i]);
        /* Such a list is evaluated as an OR. */
        bool varies = ast->kind == AST_IN && i > 0 && ast->operands[i]->kind != AST_LITERAL;
        survey->marks |= varies ? bit(MARK_OR) : 0;
        if (is_guard && i > 0 && may_raise(ast->operands[i])) {
            survey->guards_work = true;
            survey->guards_condition |= has_condition_for_branch(ast);
        }
    }
    bool is_constant = !has_column && ast->operand_count > 0 && ast->kind != AST_COLLATE;
    survey->marks |= bit(mark_of_operator(ast)) | (is_constant ? bit(MARK_CONSTANT) : 0);
    look_for_repeat(survey, ast);
    return has_column;
}

static Survey survey_of(const Case *c)
{
    const Select *select = c->select;
    Survey survey = {.table = c->table, .marks = select->has_limit ? bit(MARK_LIMIT) : 0};
    add_marks(&survey, select->where);
    for (uint32_t i = 0; i < select->item_count; i++) {
        add_marks(&survey, select->items[i].expression);
    }
    for (uint32_t i = 0; i < select->order_count; i++) {
        add_marks(&survey, select->order[i].expression);
    }
    survey.marks |= select->order_count > 0 ? bit(MARK_ORDER) : 0;
    return survey;
}

VerdictKind verdict_family(VerdictKind kind)
{
    bool wrong_result =
        kind == VERDICT_WRONG_ORDER || kind == VERDICT_WRONG_TYPE || kind == VERDICT_PRUNED_MATCH;
    return wrong_result ? VERDICT_WRONG_ROWS : kind;
}

Shape shape_of_message(const Verdict *verdict)
{
    Shape shape = {.family = verdict->kind};
    size_t length = 0;
    for (const char *at = verdict->reason; *at && length + 1 < sizeof shape.message; at++) {
        const char *closing = *at == '\'' || *at == '"' ? strchr(at + 1, *at) : NULL;
        if (closing) {
            at = closing;
        } else if (isdigit((unsigned char)*at)) {
            at += strspn(at, "0123456789abcdefx") - 1;
        } else if (isalpha((unsigned char)*at) || *at == '_' || *at == ' ') {
            shape.message[length++] = *at;
        }
    }
    return shape;
}

Shape shape_of(const Case *c, const Verdict *verdict, uint64_t blame)
{
    if (verdict->kind >= VERDICT_REFUSED) {
        return shape_of_message(verdict);
    }
    Survey survey = survey_of(c);
    uint64_t marks = survey.marks;
    /* When a guard is lost, what it was that raised says nothing of the cause. Whether it comes
     * twice does: that is a shared expression, hoisted. */
    if (verdict->kind == VERDICT_UNEXPECTED_ERROR && blame != 0 && marks & bit(MARK_CASE)) {
        marks = bit(MARK_CASE) | bit(marks & bit(MARK_REPEAT) ? MARK_REPEAT : MARK_GUARD);
        marks |= survey.guards_condition ? bit(MARK_CONDITION) : 0;
    } else if (verdict->kind == VERDICT_UNEXPECTED_ERROR && survey.guards_work) {
        marks = bit(MARK_GUARD);
    }
    return (Shape){.family = verdict_family(verdict->kind), .blame = blame, .marks = marks};
}

Shape shape_broadened(Shape shape)
{
    if (shape.family == VERDICT_UNEXPECTED_ERROR) {
        shape.family = VERDICT_EXTRA_CALLS;
    } else if (shape.family == VERDICT_MISSED_ERROR) {
        shape.family = VERDICT_LOST_CALLS;
    }
    uint64_t structure = shape.marks & (bit(MARK_CASE) | bit(MARK_ORDER) | bit(MARK_AGGREGATE));
    structure |= shape.marks & (bit(MARK_AND) | bit(MARK_OR)) ? bit(MARK_JUNCTION) : 0;
    structure = shape.marks & bit(MARK_REPEAT) ? bit(MARK_REPEAT) : structure;
    shape.marks = structure != 0 ? structure : shape.marks;
    return shape;
}

bool shape_covers(const Shape *shape, const Shape *other)
{
    if (shape->mute != 0 || other->mute != 0) {
        return shape->mute == other->mute;
    }
    return shape->family == other->family && shape->blame == other->blame &&
           (shape->marks & ~other->marks) == 0 && strcmp(shape->message, other->message) == 0;
}

void shape_print(Buffer *out, const Shape *shape, Text blame)
{
    buffer_puts(out, shape->family == VERDICT_EXTRA_CALLS  ? "extra-work"
                     : shape->family == VERDICT_LOST_CALLS ? "lost-work"
                                                           : verdict_kind_name(shape->family));
    if (shape->family >= VERDICT_REFUSED) {
        buffer_printf(out, ": %s", shape->message);
        return;
    }
    buffer_printf(out, " in %.*s:", TEXT_ARGS(blame));
    for (Mark mark = 0; mark < MARK_NONE; mark++) {
        if (shape->marks & bit(mark)) {
            buffer_printf(out, " %s", mark_names[mark]);
        }
    }
    buffer_puts(out, shape->marks == 0 ? " no operator" : "");
}
