#include "harness/targets/form.h"

#include "harness/cli/suggest.h"

static const char *const construct_names[CONSTRUCT_COUNT] = {
    [AST_LITERAL] = "literal",
    [AST_AND] = "and",
    [AST_OR] = "or",
    [AST_NOT] = "not",
    [AST_EQUAL] = "equal",
    [AST_NOT_EQUAL] = "not-equal",
    [AST_LESS] = "less",
    [AST_LESS_EQUAL] = "less-equal",
    [AST_GREATER] = "greater",
    [AST_GREATER_EQUAL] = "greater-equal",
    [AST_IS_NULL] = "is-null",
    [AST_IS_TRUE] = "is-true",
    [AST_IS_FALSE] = "is-false",
    [AST_IS_DISTINCT] = "is-distinct",
    [AST_IN] = "in",
    [AST_BETWEEN] = "between",
    [AST_LIKE] = "like",
    [AST_REGEXP] = "regexp",
    [AST_CASE] = "case",
    [AST_SIMPLE_CASE] = "simple-case",
    [AST_COALESCE] = "coalesce",
    [AST_NULLIF] = "nullif",
    [AST_CAST] = "cast",
    [AST_COLLATE] = "collate",
    [AST_ADD] = "add",
    [AST_SUBTRACT] = "subtract",
    [AST_MULTIPLY] = "multiply",
    [AST_DIVIDE] = "divide",
    [AST_REMAINDER] = "remainder",
    [AST_CONCAT] = "concat",
    [AST_NEGATE] = "negate",
    [AST_PLUS] = "plus",
    [AST_COUNT] = "count",
    [AST_SUM] = "sum",
    [AST_MIN] = "min",
    [AST_MAX] = "max",
    [CONSTRUCT_NEGATED + AST_IS_NULL] = "is-not-null",
    [CONSTRUCT_NEGATED + AST_IS_TRUE] = "is-not-true",
    [CONSTRUCT_NEGATED + AST_IS_FALSE] = "is-not-false",
    [CONSTRUCT_NEGATED + AST_IS_DISTINCT] = "is-not-distinct",
    [CONSTRUCT_NEGATED + AST_IN] = "not-in",
    [CONSTRUCT_NEGATED + AST_BETWEEN] = "not-between",
    [CONSTRUCT_NEGATED + AST_LIKE] = "not-like",
    [CONSTRUCT_NEGATED + AST_REGEXP] = "not-regexp",
    [CONSTRUCT_CALLED + CALLEE_ABS] = "abs",
    [CONSTRUCT_CALLED + CALLEE_LENGTH] = "length",
    [CONSTRUCT_CALLED + CALLEE_INSTR] = "instr",
    [CONSTRUCT_CALLED + CALLEE_LOWER] = "lower",
    [CONSTRUCT_CALLED + CALLEE_UPPER] = "upper",
    [CONSTRUCT_CALLED + CALLEE_SUBSTR] = "substr",
    [CONSTRUCT_CALLED + CALLEE_TRIM] = "trim",
    [CONSTRUCT_CALLED + CALLEE_REPLACE] = "replace",
    [CONSTRUCT_CALLED + CALLEE_STARTS_WITH] = "starts_with",
    [CONSTRUCT_CALLED + CALLEE_REGEXP_LIKE] = "regexp_like",
    [CONSTRUCT_CALLED + CALLEE_REGEXP_REPLACE] = "regexp_replace",
    [CONSTRUCT_CALLED + CALLEE_SPLITMIX_BUCKET] = "splitmix_bucket",
    [CONSTRUCT_CALLED + CALLEE_FAIL_ON] = "fail_on",
    [CONSTRUCT_CALLED + CALLEE_TICK] = "tick",
    [CONSTRUCT_CALLED + CALLEE_COSTLY] = "costly",
    [CONSTRUCT_CALLED + CALLEE_RANDOM] = "random",
    [CONSTRUCT_NULL] = "null",
    [CONSTRUCT_INFINITY] = "infinity",
    [CONSTRUCT_NEGATIVE_INFINITY] = "negative-infinity",
    [CONSTRUCT_NEGATIVE_ZERO] = "negative-zero",
    [CONSTRUCT_ILIKE] = "ilike",
    [CONSTRUCT_NOT_ILIKE] = "not-ilike",
    [CONSTRUCT_IREGEXP] = "iregexp",
    [CONSTRUCT_NOT_IREGEXP] = "not-iregexp",
    [CONSTRUCT_CONVERT] = "convert",
    [CONSTRUCT_TYPE] = "type",
    [CONSTRUCT_NAME] = "name",
    [CONSTRUCT_SORT_KEY] = "sort-key",
    [CONSTRUCT_COLUMN_DEFINITION] = "column-definition",
    [CONSTRUCT_CREATE] = "create",
    [CONSTRUCT_INSERT] = "insert",
    [CONSTRUCT_DROP] = "drop",
};

Construct construct_of(const Typed *node)
{
    const Ast *ast = node->ast;
    if (ast->kind == AST_CALL) {
        return (Construct)(CONSTRUCT_CALLED + node->callee);
    }
    bool negated = ast->negated && ast->kind >= AST_IS_NULL && ast->kind <= AST_REGEXP;
    return (Construct)(ast->kind + (negated ? CONSTRUCT_NEGATED : 0));
}

const char *construct_name(Construct construct)
{
    return construct_names[construct] ? construct_names[construct] : "?";
}

typedef struct {
    Text text;
    size_t at;
} Scanner;

static bool at_end(Scanner *scanner)
{
    while (scanner->at < scanner->text.length &&
           (scanner->text.bytes[scanner->at] == ' ' || scanner->text.bytes[scanner->at] == '\t')) {
        scanner->at++;
    }
    return scanner->at == scanner->text.length;
}

static bool looking_at(const Scanner *scanner, const char *mark)
{
    size_t length = strlen(mark);
    return scanner->text.length - scanner->at >= length &&
           memcmp(scanner->text.bytes + scanner->at, mark, length) == 0;
}

static bool take(Scanner *scanner, const char *mark)
{
    bool found = !at_end(scanner) && looking_at(scanner, mark);
    scanner->at += found ? strlen(mark) : 0;
    return found;
}

static Text take_word(Scanner *scanner)
{
    at_end(scanner);
    size_t start = scanner->at;
    while (scanner->at < scanner->text.length && !looking_at(scanner, "->") &&
           !strchr(" \t(),|!.", scanner->text.bytes[scanner->at])) {
        scanner->at++;
    }
    return text_slice(scanner->text, start, scanner->at - start);
}

static Status parse_construct(Text word, Construct *out, Error *err)
{
    Suggestion suggestion = suggestion_for(word);
    for (*out = 0; *out < CONSTRUCT_COUNT; (*out)++) {
        if (construct_names[*out]) {
            if (name_equals(word, text_of(construct_names[*out]))) {
                return STATUS_OK;
            }
            suggestion_consider(&suggestion, construct_names[*out]);
        }
    }
    return error_set(err, STATUS_INVALID, "no construct named '%.*s'; %s%s", TEXT_ARGS(word),
                     suggestion.best ? "the nearest is " : "standard.profile has them all",
                     suggestion.best ? suggestion.best : "");
}

static Status parse_fact(Text word, Facts *facts, Error *err)
{
    static const char *const shapes[] = {"NULL",     "literal",  "column",
                                         "constant", "compared", "any"};
    Facts found = 0;
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        found |= name_equals(word, text_of(shapes[i])) ? (Facts)FACT_NULL << i : 0;
    }
    for (TypeKind kind = TYPE_BOOLEAN; kind <= TYPE_DECIMAL; kind++) {
        found |= name_equals(word, text_of(type_kind_name(kind))) ? 1U << kind : 0;
    }
    Collation collation;
    found |= collation_find(word, &collation) ? (Facts)FACT_FIRST_COLLATION << collation : 0;
    if (!found) {
        return error_set(err, STATUS_INVALID,
                         "expected a type, a collation, NULL, literal, column, constant, compared "
                         "or any, not '%.*s'",
                         TEXT_ARGS(word));
    }
    *facts |= found;
    return STATUS_OK;
}

/* operand: (["!"] fact ("|" fact)*)+ */
static Status parse_operand(Scanner *scanner, FormOperand *out, Error *err)
{
    size_t words = 0;
    do {
        bool negated = take(scanner, "!");
        if (!negated && words == FORM_MAX_WORDS) {
            return error_set(err, STATUS_INVALID, "an operand takes at most %d words",
                             FORM_MAX_WORDS);
        }
        Facts *facts = negated ? &out->none_of : &out->one_of[words++];
        do {
            TRY(parse_fact(take_word(scanner), facts, err));
        } while (take(scanner, "|"));
    } while (!at_end(scanner) && !strchr(",).", scanner->text.bytes[scanner->at]));
    return STATUS_OK;
}

/* operands: [operand ("," operand)* ["..."]] ")" */
static Status parse_operands(Scanner *scanner, Form *out, Error *err)
{
    if (take(scanner, ")")) {
        return STATUS_OK;
    }
    do {
        if (out->operand_count == FORM_MAX_OPERANDS) {
            return error_set(err, STATUS_INVALID, "a form lists at most %d operands",
                             FORM_MAX_OPERANDS);
        }
        TRY(parse_operand(scanner, &out->operands[out->operand_count++], err));
    } while (take(scanner, ","));
    out->repeats_last = take(scanner, "...");
    return take(scanner, ")") ? STATUS_OK
                              : error_set(err, STATUS_INVALID, "expected ')' after the operands");
}

/* form: construct ["(" operands] ["->" operand] */
Status form_parse(Text text, Form *out, Error *err)
{
    Scanner scanner = {text, 0};
    *out = (Form){0};
    TRY(parse_construct(take_word(&scanner), &out->construct, err));
    out->any_operands = !take(&scanner, "(");
    if (!out->any_operands) {
        TRY(parse_operands(&scanner, out, err));
    }
    if (take(&scanner, "->")) {
        TRY(parse_operand(&scanner, &out->result, err));
    }
    if (!at_end(&scanner)) {
        return error_set(err, STATUS_INVALID, "unexpected '%.*s' after the form",
                         TEXT_ARGS(text_slice(text, scanner.at, text.length - scanner.at)));
    }
    return STATUS_OK;
}

static bool operand_matches(const FormOperand *pattern, Facts facts)
{
    for (size_t i = 0; i < FORM_MAX_WORDS; i++) {
        if (pattern->one_of[i] && !(pattern->one_of[i] & facts)) {
            return false;
        }
    }
    return !(pattern->none_of & facts);
}

bool form_matches(const Form *form, const Facts *operands, uint32_t operand_count, Facts result)
{
    if (!form->any_operands) {
        if (operand_count < form->operand_count ||
            (operand_count > form->operand_count && !form->repeats_last)) {
            return false;
        }
        for (uint32_t i = 0; i < operand_count; i++) {
            uint32_t pattern = i < form->operand_count ? i : form->operand_count - 1;
            if (!operand_matches(&form->operands[pattern], operands[i])) {
                return false;
            }
        }
    }
    return operand_matches(&form->result, result);
}
