/* LIKE patterns, prefixes and regular expressions, cut from text that the subject holds. */
#include "generators/grammar.h"

#include "engine/base/utf8.h"
#include "generators/regex_syntax.h"

static bool is_text(const Term *term)
{
    return term && term_kind(term) == TYPE_TEXT;
}

static Text draw_sample(Builder *b, const Term *subject)
{
    Text text = draw_value_of(b, subject).text;
    return chance(b, 25) ? draw_text_neighbour(&b->values, text) : text;
}

static Text draw_prefix(Builder *b, Text text)
{
    size_t length = draw_boundary(&b->pcg, text);
    return text_slice(text, 0, length > 0 ? length : draw_boundary(&b->pcg, text));
}

static Text draw_suffix(Builder *b, Text text)
{
    size_t start = draw_boundary(&b->pcg, text);
    start = start < text.length ? start : draw_boundary(&b->pcg, text);
    return text_slice(text, start, text.length - start);
}

static Text draw_infix(Builder *b, Text text)
{
    enum { LONGEST_BYTES = 5 };
    return draw_prefix(b, utf8_truncate(draw_suffix(b, text), LONGEST_BYTES));
}

Term *draw_part_of(Builder *b, const Term *subject)
{
    return is_text(subject) ? term_text(b, draw_infix(b, draw_sample(b, subject))) : NULL;
}

/* In a shape, these letters stand for parts of the sample. */
static bool draw_named_part(Builder *b, char letter, Text sample, Text *part)
{
    switch (letter) {
    case 'W':
        *part = sample;
        return true;
    case 'P':
        *part = draw_prefix(b, sample);
        return true;
    case 'S':
        *part = draw_suffix(b, sample);
        return true;
    case 'M':
        *part = draw_infix(b, sample);
        return true;
    case 'C':
        *part = draw_suffix(b, sample);
        part->length = part->length > 0 ? utf8_next(*part, 0) : 0;
        return true;
    default:
        return false;
    }
}

typedef struct {
    Text escape; /* Empty if there is none. */
    Text any;    /* Matches any one character. */
    bool (*is_special)(char character);
} PatternSyntax;

static void spell_part(Builder *b, Spelling *spelling, Text part, const PatternSyntax *syntax)
{
    size_t blurred = chance(b, 12) ? draw_boundary(&b->pcg, part) : part.length;
    for (size_t offset = 0; offset < part.length; offset = utf8_next(part, offset)) {
        Text character = text_slice(part, offset, utf8_next(part, offset) - offset);
        if (offset == blurred) {
            character = syntax->any;
        } else if (syntax->is_special(character.bytes[0]) ||
                   text_equals(character, syntax->escape)) {
            spelling_add(spelling, syntax->escape);
        }
        spelling_add(spelling, character);
    }
}

/* E in the shape is the escape character. */
static Term *draw_pattern(Builder *b, const Term *subject, const char *shape,
                          const PatternSyntax *syntax)
{
    Text sample = draw_sample(b, subject);
    Spelling spelling;
    spelling.length = 0;
    for (; *shape; shape++) {
        Text part;
        if (draw_named_part(b, *shape, sample, &part)) {
            spell_part(b, &spelling, part, syntax);
        } else {
            spelling_add(&spelling, *shape == 'E' ? syntax->escape : (Text){shape, 1});
        }
    }
    return term_text(b, spelling_finish(&spelling, b->arena));
}

static bool is_wildcard(char character)
{
    return character == '%' || character == '_';
}

/* A pattern that is NULL, or differs from row to row. */
static Term *draw_unusual_pattern(Builder *b, const Request *request)
{
    if (chance(b, 2)) {
        return term_null(b);
    }
    return request->depth > 0 && chance(b, 25) ? draw_scalar(b, TYPE_TEXT, request->depth - 1)
                                               : NULL;
}

Term *draw_like(Builder *b, const Request *request)
{
    static const char *const shapes[] = {
        "P%", "P%",  "P%",    "P%",  "P%",  "W%",   "W",    "W",  "%S",
        "%S", "%M%", "%M%",   "P%S", "P%C", "P_",   "P_%",  "_%", "%",
        "%%", "P%%", "%C%C%", "_",   "%_C", "PE%%", "PE_%", "PE", "EP%",
    };
    static const char *const escapes[] = {"\\", "\\", "\\", "!", "a", "%", "_", "\u00e9"};
    PatternSyntax syntax = {.any = text_of("_"), .is_special = is_wildcard};
    if (favours(b, FEATURE_LIKE_ESCAPE) && chance(b, 22)) {
        syntax.escape = text_of(PCG_PICK(&b->pcg, escapes));
    }
    Term *operands[3] = {request->subject, draw_unusual_pattern(b, request)};
    if (!operands[1]) {
        operands[1] = draw_pattern(b, request->subject, PCG_PICK(&b->pcg, shapes), &syntax);
    } else if (chance(b, 40)) {
        operands[1] = term_binary(b, AST_CONCAT, operands[1], term_text(b, text_of("%")));
    }
    uint32_t count = 2;
    if (syntax.escape.length > 0) {
        operands[count++] = term_text(b, syntax.escape);
    }
    return term_test(b, AST_LIKE, chance(b, 35), operands, count);
}

static const PatternSyntax of_regexes = {{"\\", 1}, {".", 1}, regex_is_special};

Term *draw_regex_for(Builder *b, const Term *subject)
{
    static const char *const shapes[] = {
        "M",          "M",        "M",   "M",    "^P",   "^P",     "S$",     "^W$",     "^W$",
        "^P.*",       "^P.+$",    "C+",  "C{2}", "(M)",  "(C)(.)", "M|C",    "^(W|P)$", "^P|S$",
        "(C)|(M)",    "C*",       "C?",  "C.*C", "C.*?", "(?:M)+", "(?i)M",  "(?i)^W$", "[a-z]",
        "[^a-z0-9 ]", "^[A-Z]+$", "\\d", "\\w+", "\\s",  "\\bC",   "(.)\\1", "C(?=.)",  "^(?!P)",
        ".",          "^.$",      ".*",  "^$",   "",     "(M",     "[C",     "*",
    };
    if (!is_text(subject)) {
        return NULL;
    }
    return chance(b, 50) ? draw_composed_regex(b, subject)
                         : draw_pattern(b, subject, PCG_PICK(&b->pcg, shapes), &of_regexes);
}

Term *draw_regexp_test(Builder *b, const Request *request)
{
    Term *operands[2] = {request->subject, draw_unusual_pattern(b, request)};
    operands[1] = operands[1] ? operands[1] : draw_regex_for(b, request->subject);
    if (request->op == AST_REGEXP) {
        return term_test(b, AST_REGEXP, chance(b, 30), operands, 2);
    }
    return term_call(b, "regexp_like", operands, 2);
}

/* Engines turn plain patterns into equality or a prefix, and may forget the case on the way. */
Term *draw_caseless_test(Builder *b, const Request *request)
{
    static const char *const flagged[] = {"(?i)^W$", "(?i)^W$",     "(?i)^P",
                                          "(?i)S$",  "(?i)^(W|P)$", "(?i)M"};
    Request lowered = *request;
    lowered.subject = term_call(b, "lower", &request->subject, 1);
    if (!lowered.subject) {
        return NULL;
    }
    if (chance(b, 50)) {
        return draw_like(b, &lowered);
    }
    bool has_flag = chance(b, 50);
    const char *shape = PCG_PICK(&b->pcg, flagged) + (has_flag ? 0 : strlen("(?i)"));
    Term *operands[] = {has_flag ? request->subject : lowered.subject,
                        draw_pattern(b, lowered.subject, shape, &of_regexes)};
    return term_test(b, AST_REGEXP, chance(b, 30), operands, 2);
}

Term *draw_starts_with(Builder *b, const Request *request)
{
    Term *operands[2] = {request->subject};
    if (chance(b, 20)) {
        operands[1] = draw_operand_for(b, request->subject, request->depth);
    } else {
        Text prefix = draw_prefix(b, draw_value_of(b, request->subject).text);
        operands[1] =
            term_text(b, chance(b, 40) ? draw_text_neighbour(&b->values, prefix) : prefix);
    }
    return term_call(b, "starts_with", operands, 2);
}
