/* ILIKE and ~*, which Kleene's language lacks. Engines rewrite them with code of their own, so a
 * test that means the same is sent that way wherever the profile has a spelling. */
#include "harness/targets/speller.h"

static const char ignore_case_flag[] = "(?i)";

/* Whether `pattern` matches lowered text just where, ignoring case, it matches the original. */
static bool is_plain_lower_case(Text pattern)
{
    for (size_t i = 0; i < pattern.length; i++) {
        char character = pattern.bytes[i];
        bool sets_flags = character == '?' && i > 0 && pattern.bytes[i - 1] == '(';
        if ((unsigned char)character > '~' || ascii_lower(character) != character ||
            character == '\\' || character == '[' || sets_flags) {
            return false;
        }
    }
    return true;
}

/* Under a quantifier, the flag would be another pattern once it is cut off. */
static bool starts_with_flag(Text pattern)
{
    size_t length = strlen(ignore_case_flag);
    return pattern.length > length && memcmp(pattern.bytes, ignore_case_flag, length) == 0 &&
           !strchr("*+?{", pattern.bytes[length]);
}

bool caseless_find(const Speller *speller, const Typed *node, CaselessTest *out)
{
    const Ast *ast = node->ast;
    if ((ast->kind != AST_LIKE && ast->kind != AST_REGEXP) || node->operand_count != 2) {
        return false;
    }
    const Ast *pattern = node->operands[1].ast;
    Construct like = ast->negated ? CONSTRUCT_NOT_ILIKE : CONSTRUCT_ILIKE;
    Construct regexp = ast->negated ? CONSTRUCT_NOT_IREGEXP : CONSTRUCT_IREGEXP;
    out->construct = ast->kind == AST_LIKE ? like : regexp;
    if (speller->profile->rules.spellings[out->construct].count == 0 ||
        pattern->kind != AST_LITERAL || pattern->value.kind != TYPE_TEXT) {
        return false;
    }
    out->subject = &node->operands[0];
    out->pattern = pattern->value;
    Text text = pattern->value.text;
    if (ast->kind == AST_REGEXP && starts_with_flag(text)) {
        size_t length = strlen(ignore_case_flag);
        out->pattern.text = text_slice(text, length, text.length - length);
        return true;
    }
    if (out->subject->callee == CALLEE_LOWER && is_plain_lower_case(text)) {
        out->subject = &out->subject->operands[0];
        return true;
    }
    return false;
}

Status caseless_spell(Speller *speller, const CaselessTest *test, Piece *out)
{
    Type text = type_of(TYPE_TEXT);
    Piece operands[2];
    TRY(spell_expression(speller, test->subject, text, COLLATION_BINARY, &operands[0]));
    TRY(spell_literal(speller, test->pattern, text, 0, &operands[1]));
    TRY(spell_construct(speller, test->construct, operands, 2, type_of(TYPE_BOOLEAN),
                        COLLATION_BINARY, out));
    out->facts |= operands[0].facts & FACT_CONSTANT;
    return STATUS_OK;
}
