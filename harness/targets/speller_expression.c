/* Expressions in another dialect. Engines differ in how they type a bare NULL and in which
 * collation a comparison takes, so both are worked out here and written down. */
#include "harness/targets/speller.h"

/* What a parent asks of an operand. */
typedef struct {
    Type type; /* For a bare NULL. */
    Collation collation;
    bool compared;
    bool follows; /* Compared with an earlier operand, whose collation a literal takes on. */
} Request;

static Status spell_node(Speller *speller, const Typed *node, Request request, Piece *out);

static bool keeps_collations_as_written(const Speller *speller)
{
    return speller->profile->rules.traits & TRAIT_SQLITE_COLLATIONS;
}

static bool is_compared(const Typed *node, uint32_t index)
{
    AstKind kind = node->ast->kind;
    if (kind == AST_SIMPLE_CASE) {
        return !typed_is_branch(node, index);
    }
    return (kind >= AST_EQUAL && kind <= AST_GREATER_EQUAL) || kind == AST_IS_DISTINCT ||
           kind == AST_IN || kind == AST_BETWEEN || kind == AST_NULLIF ||
           node->callee == CALLEE_STARTS_WITH;
}

static bool is_branch(const Typed *node, uint32_t index)
{
    AstKind kind = node->ast->kind;
    return (kind == AST_CASE || kind == AST_SIMPLE_CASE || kind == AST_COALESCE) &&
           typed_is_branch(node, index);
}

static bool is_arithmetic(const Typed *node)
{
    return node->ast->kind >= AST_ADD && node->ast->kind <= AST_REMAINDER;
}

/* The type of the first operand that has one, among those that are compared or added. */
static Type shared_type(const Typed *node, Type fallback)
{
    for (uint32_t i = 0; i < node->operand_count; i++) {
        if (node->operands[i].type.kind != TYPE_NULL &&
            (is_compared(node, i) || is_arithmetic(node))) {
            return node->operands[i].type;
        }
    }
    return fallback;
}

static Type type_for_null(const Typed *node, uint32_t index, Type own, Type shared)
{
    AstKind kind = node->ast->kind;
    if (node->callee == CALLEE_SUBSTR) {
        return type_of(index == 0 ? TYPE_TEXT : TYPE_INTEGER);
    }
    if (kind == AST_LIKE || kind == AST_REGEXP || kind == AST_CONCAT || kind == AST_COLLATE ||
        (node->callee >= CALLEE_LENGTH && node->callee <= CALLEE_REGEXP_REPLACE)) {
        return type_of(TYPE_TEXT);
    }
    if (is_compared(node, index) || is_arithmetic(node)) {
        return shared;
    }
    return kind == AST_CASE && !is_branch(node, index) ? type_of(TYPE_BOOLEAN) : own;
}

/* The one collation under which `node` compares or orders text. */
static Status find_collation(Speller *speller, const Typed *node, Type shared, Collation *out)
{
    AstKind kind = node->ast->kind;
    *out = COLLATION_BINARY;
    if (kind == AST_MIN || kind == AST_MAX) {
        *out = node->type.kind == TYPE_TEXT ? node->operands[0].collation : COLLATION_BINARY;
    }
    for (uint32_t i = 1; shared.kind == TYPE_TEXT && i < node->operand_count; i++) {
        if (is_compared(node, i)) {
            Collation collation = typed_comparison_collation(node, i);
            if (i > 1 && collation != *out && !keeps_collations_as_written(speller)) {
                return error_set(speller->err, STATUS_UNSUPPORTED,
                                 "one BETWEEN or CASE compares under two collations");
            }
            *out = collation;
        }
    }
    return STATUS_OK;
}

/* An engine that casts what it compares to one DECIMAL rounds or raises if none holds it all. */
static Status check_common_decimal(Speller *speller, const Typed *node)
{
    enum { INTEGER_DIGITS = 20, MOST_DIGITS = 38 };
    int whole_digits = 0;
    int scale = 0;
    for (uint32_t i = 0; i < node->operand_count; i++) {
        Type type = is_compared(node, i) ? node->operands[i].type : type_of(TYPE_NULL);
        int digits = type.kind == TYPE_DECIMAL   ? type.precision - type.scale
                     : type.kind == TYPE_INTEGER ? INTEGER_DIGITS
                                                 : 0;
        whole_digits = digits > whole_digits ? digits : whole_digits;
        scale = type.kind == TYPE_DECIMAL && type.scale > scale ? type.scale : scale;
    }
    if (whole_digits + scale > MOST_DIGITS &&
        speller->profile->rules.traits & TRAIT_COMPARES_IN_38_DIGITS) {
        return error_set(speller->err, STATUS_UNSUPPORTED,
                         "no DECIMAL of 38 digits holds all that is compared");
    }
    return STATUS_OK;
}

/* To Kleene, the items of an IN meet only its subject. Elsewhere they all meet in one type. */
static Status check_mixed_items(Speller *speller, const Typed *node)
{
    bool has_real = false;
    bool has_decimal = false;
    for (uint32_t i = 0; i < node->operand_count; i++) {
        has_real |= is_compared(node, i) && node->operands[i].type.kind == TYPE_REAL;
        has_decimal |= is_compared(node, i) && node->operands[i].type.kind == TYPE_DECIMAL;
    }
    if (has_real && has_decimal && node->operand_count > 2 &&
        !features_has(&speller->profile->rules.features, FEATURE_COMPARE_DECIMAL_REAL)) {
        return error_set(speller->err, STATUS_UNSUPPORTED,
                         "one IN, BETWEEN or CASE holds both DECIMAL and REAL");
    }
    return STATUS_OK;
}

/* NULLIF(NULL, 0) has no type to Kleene, and can be a condition. Elsewhere it is a number. */
static Status check_untyped_result(Speller *speller, const Typed *node, Type own, Type shared)
{
    bool takes_shared = node->ast->kind == AST_NULLIF || is_arithmetic(node);
    if (node->type.kind == TYPE_NULL && takes_shared && own.kind != shared.kind) {
        return error_set(speller->err, STATUS_UNSUPPORTED,
                         "a bare NULL would need one type as an operand and another as the result");
    }
    return STATUS_OK;
}

/* Writes out the conversions that Kleene makes by itself. */
static Status convert(Speller *speller, const Typed *node, uint32_t index, Type own, Piece *piece)
{
    Type from = node->operands[index].type;
    if (from.kind == TYPE_NULL || type_equals(from, own)) {
        return STATUS_OK;
    }
    bool rounds = from.kind == TYPE_DECIMAL && own.kind == TYPE_DECIMAL && from.scale > own.scale;
    if (rounds && is_branch(node, index) &&
        !features_has(&speller->profile->rules.features, FEATURE_ARITHMETIC_DECIMAL_ROUNDED)) {
        return error_set(speller->err, STATUS_UNSUPPORTED,
                         "no DECIMAL of 38 digits holds all the branches");
    }
    bool concatenated = node->ast->kind == AST_CONCAT;
    if (concatenated || is_branch(node, index) || (is_arithmetic(node) && own.kind == TYPE_REAL)) {
        Piece operand = *piece;
        TRY(spell_construct(speller, concatenated ? (Construct)AST_CAST : CONSTRUCT_CONVERT,
                            &operand, 1, own, COLLATION_BINARY, piece));
        piece->facts |= operand.facts & FACT_CONSTANT;
    }
    return STATUS_OK;
}

/* Sets `*natural` to the collation that the engine gives the result. */
static Status spell_operator(Speller *speller, const Typed *node, Type own, Collation *natural,
                             Piece *out)
{
    AstKind kind = node->ast->kind;
    Type shared = shared_type(node, kind == AST_NULLIF ? own : type_of(TYPE_INTEGER));
    Collation collation;
    TRY(find_collation(speller, node, shared, &collation));
    TRY(check_common_decimal(speller, node));
    TRY(check_mixed_items(speller, node));
    TRY(check_untyped_result(speller, node, own, shared));
    bool returns_operand = kind == AST_NULLIF || kind == AST_MIN || kind == AST_MAX;
    if (returns_operand && !speller_declares(speller, collation)) {
        return error_set(speller->err, STATUS_UNSUPPORTED,
                         "NULLIF, min and max need a collation that the engine has");
    }
    Piece *operands = ARENA_NEW(speller->arena, Piece, node->operand_count);
    if (!operands) {
        return error_no_memory(speller->err);
    }
    Facts constant = node->ast->kind >= AST_COUNT ? 0 : FACT_CONSTANT;
    for (uint32_t i = 0; i < node->operand_count; i++) {
        bool compared = is_compared(node, i);
        Request request = {
            .type = type_for_null(node, i, own, shared),
            .collation = compared || returns_operand                ? collation
                         : kind == AST_IS_NULL || kind == AST_COUNT ? COLLATION_ANY
                                                                    : COLLATION_BINARY,
            /* NULLIF also returns its first operand, so that one's type counts. */
            .compared = compared && (kind != AST_NULLIF || i > 0),
            .follows = compared && i > 0,
        };
        TRY(spell_node(speller, &node->operands[i], request, &operands[i]));
        TRY(convert(speller, node, i, own, &operands[i]));
        constant &= operands[i].facts;
    }
    /* An engine may fold these to a branch that is constant. */
    bool chooses = kind == AST_CASE || kind == AST_SIMPLE_CASE || kind == AST_COALESCE;
    constant |= chooses ? operands[0].facts & FACT_CONSTANT : 0;
    *natural = returns_operand ? collation : COLLATION_BINARY;
    TRY(spell_construct(speller, construct_of(node), operands, node->operand_count, own,
                        kind == AST_COLLATE ? node->ast->collation : collation, out));
    out->facts |= constant;
    return STATUS_OK;
}

static Status spell_column(Speller *speller, const Typed *node, Collation *natural, Piece *out)
{
    const ColumnDef *column = &speller->schema->columns[node->column];
    *natural = speller_declares(speller, column->collation) ? column->collation : COLLATION_BINARY;
    TRY(spell_name(speller, column->name, out));
    out->facts = facts_of(column->type, *natural) | FACT_COLUMN;
    return STATUS_OK;
}

static Status put_under(Speller *speller, Collation natural, Request request, Piece *piece)
{
    if (request.collation == COLLATION_ANY || request.collation == natural ||
        keeps_collations_as_written(speller) ||
        (request.follows && (piece->facts & FACT_LITERAL) &&
         speller_declares(speller, request.collation))) {
        return STATUS_OK;
    }
    Piece operand = *piece;
    TRY(spell_construct(speller, (Construct)AST_COLLATE, &operand, 1, type_of(TYPE_TEXT),
                        request.collation, piece));
    piece->facts |= operand.facts & FACT_CONSTANT;
    return STATUS_OK;
}

/* The depth is bounded by the typing pass. */
static Status spell_node(Speller *speller, const Typed *node, Request request, Piece *out)
{
    Type own = node->type.kind == TYPE_NULL ? request.type : node->type;
    /* What a COLLATE means is already in the request of the node that compares. */
    while (!keeps_collations_as_written(speller) &&
           (node->ast->kind == AST_COLLATE ||
            (node->ast->kind == AST_PLUS && own.kind == TYPE_TEXT))) {
        node = &node->operands[0];
    }
    Collation natural = COLLATION_BINARY;
    Facts compared = request.compared ? FACT_COMPARED : 0;
    CaselessTest caseless;
    if (node->ast->kind == AST_LITERAL) {
        TRY(spell_literal(speller, node->ast->value, own, compared, out));
    } else if (caseless_find(speller, node, &caseless)) {
        TRY(caseless_spell(speller, &caseless, out));
    } else if (node->ast->kind == AST_COLUMN) {
        TRY(spell_column(speller, node, &natural, out));
    } else {
        TRY(spell_operator(speller, node, own, &natural, out));
    }
    if (own.kind == TYPE_TEXT) {
        TRY(put_under(speller, natural, request, out));
    }
    out->facts |= compared;
    return STATUS_OK;
}

Status spell_expression(Speller *speller, const Typed *node, Type wanted, Collation collation,
                        Piece *out)
{
    return spell_node(speller, node, (Request){.type = wanted, .collation = collation}, out);
}
