/* BOOLEAN expressions. */
#include "generators/grammar.h"

enum { MAX_JUNCTS = 4, MAX_LIST_ITEMS = 80, LONG_LIST_ROOM = 14 };

static Term *draw_comparison(Builder *b, const Request *request)
{
    static const AstKind kinds[] = {AST_EQUAL,      AST_EQUAL,   AST_NOT_EQUAL,    AST_LESS,
                                    AST_LESS_EQUAL, AST_GREATER, AST_GREATER_EQUAL};
    bool distinct = request->op == AST_IS_DISTINCT;
    AstKind kind = distinct ? AST_IS_DISTINCT : PCG_PICK(&b->pcg, kinds);
    Term *other = draw_operand_for(b, request->subject, request->depth);
    bool swapped = chance(b, 18);
    Term *operands[] = {swapped ? other : request->subject, swapped ? request->subject : other};
    return term_test(b, kind, distinct && chance(b, 50), operands, 2);
}

static Term *draw_null_test(Builder *b, const Request *request)
{
    return term_test(b, AST_IS_NULL, chance(b, 50), &request->subject, 1);
}

static Term *draw_truth_test(Builder *b, const Request *request)
{
    AstKind kind = chance(b, 50) ? AST_IS_TRUE : AST_IS_FALSE;
    return term_test(b, kind, chance(b, 50), &request->subject, 1);
}

static Term *draw_subject_itself(Builder *b, const Request *request)
{
    return chance(b, 35) ? term_unary(b, AST_NOT, request->subject) : request->subject;
}

/* Most of its items match nothing, as in a list of keys. */
static Term *draw_long_list_item(Builder *b, const Term *subject, uint32_t length)
{
    if (below(b, length) < 3) {
        return draw_literal_for(b, subject);
    }
    Type type = subject->facts.type;
    return term_literal(b, draw_value(&b->values, type, SPREAD_WIDE), type);
}

static Term *draw_in(Builder *b, const Request *request)
{
    static const uint8_t short_lengths[] = {0, 1, 1, 1, 2, 2, 2, 2, 2, 2, 3, 3, 3, 3, 4, 4, 5, 6};
    static const uint8_t long_lengths[] = {8, 9, 9, 12, 16, 17, 20, 21, 33, 65, MAX_LIST_ITEMS};
    Term *subject = request->subject;
    bool is_long = term_kind(subject) != TYPE_NULL && b->room > LONG_LIST_ROOM && chance(b, 25);
    uint32_t length = is_long ? PCG_PICK(&b->pcg, long_lengths) : PCG_PICK(&b->pcg, short_lengths);
    Term *operands[1 + MAX_LIST_ITEMS];
    operands[0] = subject;
    bool literals = chance(b, 65);
    for (uint32_t i = 1; i <= length; i++) {
        operands[i] = is_long    ? draw_long_list_item(b, subject, length)
                      : literals ? draw_literal_for(b, subject)
                                 : draw_operand_for(b, subject, request->depth);
    }
    if (length > 0 && favours(b, FEATURE_IN_NULL) && chance(b, 20)) {
        uint32_t position = 1 + below(b, length);
        operands[position] = term_null(b);
    }
    return term_test(b, AST_IN, chance(b, 40), operands, 1 + length);
}

static Term *draw_between(Builder *b, const Request *request)
{
    Term *low = draw_operand_for(b, request->subject, request->depth);
    Term *high = draw_operand_for(b, request->subject, request->depth);
    if (!low || !high) {
        return NULL;
    }
    bool known = low->guesses[0].kind != TYPE_NULL && high->guesses[0].kind != TYPE_NULL;
    bool swapped =
        known && chance(b, 88) &&
        estimate_compare(low->guesses, high->guesses, request->subject->facts.collation) > 0;
    Term *operands[] = {request->subject, swapped ? high : low, swapped ? low : high};
    return term_test(b, AST_BETWEEN, chance(b, 30), operands, 3);
}

static Term *draw_test_of_any_type(Builder *b, const Request *request)
{
    static const Production productions[] = {
        {FEATURE_COMPARE, 46, .draw = draw_comparison},
        {FEATURE_IS_DISTINCT, 8, .draw = draw_comparison, .op = AST_IS_DISTINCT},
        {FEATURE_IS_NULL, 12, .draw = draw_null_test},
        {FEATURE_IN, 16, .draw = draw_in},
        {FEATURE_BETWEEN, 11, .draw = draw_between},
    };
    return CHOOSE(b, productions, *request);
}

static const Production text_tests[] = {
    {ALWAYS, 90, .draw = draw_test_of_any_type},
    {FEATURE_LIKE, 26, .draw = draw_like},
    {FEATURE_STARTS_WITH, 13, .draw = draw_starts_with},
    {FEATURE_REGEXP, 6, .draw = draw_regexp_test, .op = AST_REGEXP},
    {FEATURE_REGEXP_LIKE, 6, .draw = draw_regexp_test, .op = AST_CALL},
    {FEATURE_DRAW_CASELESS, 16, .draw = draw_caseless_test},
};

static const Production boolean_tests[] = {
    {ALWAYS, 90, .draw = draw_test_of_any_type},
    {FEATURE_IS_TRUE, 50, .draw = draw_truth_test},
    {ALWAYS, 50, .draw = draw_subject_itself},
};

Term *draw_test_of(Builder *b, Term *subject, int depth)
{
    if (!subject) {
        return NULL;
    }
    TypeKind kind = term_kind(subject);
    Request request = {.kind = TYPE_BOOLEAN, .depth = depth, .subject = subject};
    if (kind == TYPE_TEXT && favours(b, FEATURE_COLLATE_EXPLICIT) &&
        chance(b, b->collate_percent)) {
        Term *collated = draw_collated(b, subject);
        request.subject = collated ? collated : subject;
    }
    Term *test = kind == TYPE_TEXT      ? CHOOSE(b, text_tests, request)
                 : kind == TYPE_BOOLEAN ? CHOOSE(b, boolean_tests, request)
                                        : draw_test_of_any_type(b, &request);
    test = test ? test : draw_comparison(b, &request);
    return b->imitate ? test : remember(b, &b->conditions, test);
}

static uint32_t draw_junct_count(Builder *b)
{
    return chance(b, 72) ? 2 : 3 + below(b, MAX_JUNCTS - 2);
}

Term *draw_tests_of(Builder *b, Term *subject, int depth)
{
    uint32_t roll = depth > 0 ? below(b, 100) : 0;
    Term *tests = NULL;
    if (roll >= 86) {
        tests = term_unary(b, AST_NOT, draw_tests_of(b, subject, depth - 1));
    } else if (roll >= 62) {
        Term *operands[MAX_JUNCTS];
        uint32_t count = draw_junct_count(b);
        for (uint32_t i = 0; i < count; i++) {
            operands[i] = draw_tests_of(b, subject, depth - 1);
        }
        tests = term_node(b, roll < 80 ? AST_OR : AST_AND, operands, count);
    }
    return tests ? tests : draw_test_of(b, subject, 0);
}

static Term *draw_regexp_of_column(Builder *b, const Request *request)
{
    Request test = *request;
    test.subject = draw_column(b, TYPE_TEXT);
    return test.subject ? draw_regexp_test(b, &test) : NULL;
}

static Term *draw_test_of_call(Builder *b, const Request *request)
{
    Term *operand = draw_scalar(b, TYPE_INTEGER, 0);
    Term *call = term_call(b, request->name, &operand, 1);
    return draw_test_of(b, remember(b, &b->scalars, call), request->depth);
}

static Term *draw_test_of_integer(Builder *b, const Request *request)
{
    return draw_test_of(b, draw_scalar(b, TYPE_INTEGER, 2), request->depth);
}

Term *draw_costly_test(Builder *b)
{
    static const Production productions[] = {
        {FEATURE_REGEXP, 15, .draw = draw_regexp_of_column, .op = AST_REGEXP},
        {FEATURE_REGEXP_LIKE, 15, .draw = draw_regexp_of_column, .op = AST_CALL},
        {FEATURE_COSTLY, 30, .draw = draw_test_of_call, .name = "costly"},
        {FEATURE_TICK, 6, .draw = draw_test_of_call, .name = "tick"},
        {ALWAYS, 20, .draw = draw_test_of_integer},
    };
    Term *test = CHOOSE(b, productions, ((Request){.kind = TYPE_BOOLEAN}));
    return test ? remember(b, &b->conditions, test) : draw_condition(b, 0);
}

Term *draw_splitting_test(Builder *b, bool truth)
{
    enum { ATTEMPTS = 3 };
    for (int attempt = 1;; attempt++) {
        Term *test = draw_test_of(b, draw_column(b, TYPE_NULL), 0);
        int count = test ? count_witnesses(test, truth) : 0;
        if (attempt == ATTEMPTS || (count > 0 && count < WITNESS_COUNT - 1)) {
            return test;
        }
    }
}

Term *draw_spared_test(Builder *b)
{
    bool is_or = chance(b, 65);
    Term *first = draw_splitting_test(b, is_or);
    Term *costly = draw_costly_test(b);
    if (is_or) {
        return term_binary(b, AST_OR, first, costly);
    }
    Term *both = term_binary(b, AST_AND, first, costly);
    return chance(b, 60) ? term_unary(b, AST_NOT, both) : draw_disguise(b, both);
}

static Term *draw_atom(Builder *b, const Request *request)
{
    int depth = request->depth < 0 || chance(b, 45) ? 0 : request->depth + 1;
    Term *subject = draw_subject(b, depth);
    return draw_test_of(b, subject, request->depth < 0 ? 1 : request->depth + 1);
}

/* An earlier condition again, negated, nearly the same, or another test of the same operand. */
static Term *draw_echo(Builder *b, const Request *request)
{
    (void)request;
    Term *earlier = b->imitate ? NULL : draw_remembered(b, &b->conditions, TYPE_BOOLEAN);
    if (!earlier) {
        return NULL;
    }
    uint32_t roll = below(b, 100);
    if (roll < 70 || earlier->ast->operand_count == 0) {
        return roll < 20   ? earlier
               : roll < 40 ? draw_negation(b, earlier)
                           : draw_variant(b, earlier);
    }
    Term *operand = earlier->operands[below(b, earlier->ast->operand_count)];
    return draw_test_of(b, operand->facts.has_column ? operand : earlier->operands[0], 1);
}

static Term *draw_truth_value(Builder *b, const Request *request)
{
    (void)request;
    return chance(b, 25) ? term_null(b) : term_boolean(b, chance(b, 50));
}

static Term *draw_constant_condition(Builder *b, const Request *request)
{
    if (b->imitate) {
        return NULL;
    }
    b->imitate = draw_column(b, TYPE_NULL);
    Term *condition = draw_condition(b, request->depth < 1 ? request->depth : 1);
    b->imitate = NULL;
    return condition;
}

static Term *draw_random_test(Builder *b, const Request *request)
{
    static const AstKind kinds[] = {AST_EQUAL, AST_NOT_EQUAL, AST_IS_DISTINCT, AST_IS_NULL};
    (void)request;
    Term *random = term_call(b, "random", NULL, 0);
    AstKind kind = PCG_PICK(&b->pcg, kinds);
    bool negated = (kind == AST_IS_DISTINCT || kind == AST_IS_NULL) && chance(b, 50);
    return term_test(b, kind, negated, (Term *[]){random, random}, kind == AST_IS_NULL ? 1 : 2);
}

static Term *draw_junction(Builder *b, const Request *request)
{
    Term *operands[MAX_JUNCTS];
    uint32_t count = draw_junct_count(b);
    for (uint32_t i = 0; i < count; i++) {
        bool costly = i > 0 && !b->imitate && chance(b, 20);
        operands[i] = costly ? draw_costly_test(b) : draw_condition(b, request->depth);
    }
    return term_node(b, request->op, operands, count);
}

/* NOT over an AND or OR is where filters' habit of taking NULL for FALSE goes wrong. */
static Term *draw_not(Builder *b, const Request *request)
{
    if (chance(b, 45)) {
        return term_unary(b, AST_NOT, draw_condition(b, request->depth));
    }
    Request junction = *request;
    junction.op = chance(b, 55) ? AST_AND : AST_OR;
    return term_unary(b, AST_NOT, draw_junction(b, &junction));
}

static Term *draw_test_of_condition(Builder *b, const Request *request)
{
    return draw_test_of(b, draw_condition(b, request->depth), request->depth + 1);
}

static Term *draw_plus(Builder *b, const Request *request)
{
    return term_unary(b, AST_PLUS, draw_condition(b, request->depth));
}

static const Production simple_conditions[] = {
    {ALWAYS, 70, .draw = draw_atom},
    {ALWAYS, 30, .draw = draw_echo},
    {ALWAYS, 3, .draw = draw_truth_value},
    {FEATURE_RANDOM, 1, .draw = draw_random_test},
};

static const Production compound_conditions[] = {
    {ALWAYS, 30, .draw = draw_atom},
    {ALWAYS, 12, .draw = draw_echo},
    {FEATURE_AND, 14, .draw = draw_junction, .op = AST_AND},
    {FEATURE_OR, 22, .draw = draw_junction, .op = AST_OR},
    {FEATURE_NOT, 13, .draw = draw_not},
    {ALWAYS, 7, .draw = draw_test_of_condition},
    {ALWAYS, 8, .draw = draw_guarded_condition},
    {FEATURE_CASE, 7, .draw = draw_case},
    {FEATURE_CASE_SIMPLE, 2, .draw = draw_simple_case},
    {FEATURE_COALESCE, 3, .draw = draw_coalesce},
    {FEATURE_NULLIF, 1, .draw = draw_nullif},
    {ALWAYS, 1, .draw = draw_cast},
    {FEATURE_PLUS_ANY, 1, .draw = draw_plus},
    {FEATURE_CONSTANT, 3, .draw = draw_constant_condition},
};

Term *draw_condition(Builder *b, int depth)
{
    enum { DEEPEST = -3 };
    if (depth <= DEEPEST) {
        return term_boolean(b, chance(b, 50));
    }
    Request request = {.kind = TYPE_BOOLEAN, .depth = depth - 1};
    if (depth <= 0) {
        return CHOOSE(b, simple_conditions, request);
    }
    Term *condition = CHOOSE(b, compound_conditions, request);
    return b->imitate ? condition : remember(b, &b->conditions, condition);
}
