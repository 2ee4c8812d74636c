/* Fingerprints spell every enum by name, and use no hash or printer of the engine's, so that
 * nothing but a different case can change one. */
#include "generators/case.h"
#include "generators/pcg.h"

static const char *const kind_names[AST_KIND_COUNT] = {
    [AST_LITERAL] = "literal",
    [AST_COLUMN] = "column",
    [AST_AND] = "and",
    [AST_OR] = "or",
    [AST_NOT] = "not",
    [AST_EQUAL] = "=",
    [AST_NOT_EQUAL] = "<>",
    [AST_LESS] = "<",
    [AST_LESS_EQUAL] = "<=",
    [AST_GREATER] = ">",
    [AST_GREATER_EQUAL] = ">=",
    [AST_IS_NULL] = "is null",
    [AST_IS_TRUE] = "is true",
    [AST_IS_FALSE] = "is false",
    [AST_IS_DISTINCT] = "is distinct",
    [AST_IN] = "in",
    [AST_BETWEEN] = "between",
    [AST_LIKE] = "like",
    [AST_REGEXP] = "regexp",
    [AST_CASE] = "case",
    [AST_SIMPLE_CASE] = "simple case",
    [AST_COALESCE] = "coalesce",
    [AST_NULLIF] = "nullif",
    [AST_CAST] = "cast",
    [AST_COLLATE] = "collate",
    [AST_ADD] = "+",
    [AST_SUBTRACT] = "-",
    [AST_MULTIPLY] = "*",
    [AST_DIVIDE] = "/",
    [AST_REMAINDER] = "%",
    [AST_CONCAT] = "||",
    [AST_NEGATE] = "negate",
    [AST_PLUS] = "plus",
    [AST_CALL] = "call",
    [AST_COUNT] = "count",
    [AST_SUM] = "sum",
    [AST_MIN] = "min",
    [AST_MAX] = "max",
};

/* Those that version 1 of the generator draws. A later setting stays out of this list. */
static const SettingId drawn_settings[] = {
    SETTING_CSE,         SETTING_PRUNING,   SETTING_ANSI,       SETTING_DISPATCH,
    SETTING_SELECTION,   SETTING_THREADS,   SETTING_BATCH_ROWS, SETTING_CACHE_BYTES,
    SETTING_GROUP_ROWS,  SETTING_PAGE_ROWS, SETTING_ENCODING,   SETTING_COMPRESSION,
    SETTING_BOUND_BYTES,
};

static void add_word(uint64_t *hash, uint64_t word)
{
    *hash = pcg_scramble(*hash + word + UINT64_C(0x9e3779b97f4a7c15));
}

static void add_text(uint64_t *hash, Text text)
{
    add_word(hash, text.length);
    for (size_t i = 0; i < text.length; i++) {
        add_word(hash, (unsigned char)text.bytes[i]);
    }
}

static void add_type(uint64_t *hash, Type type)
{
    add_text(hash, text_of(type_kind_name(type.kind)));
    add_word(hash, type.precision);
    add_word(hash, type.scale);
}

static void add_value(uint64_t *hash, const Value *value)
{
    uint64_t bits = 0;
    add_word(hash, value->kind == TYPE_NULL);
    switch (value->kind) {
    case TYPE_NULL:
        break;
    case TYPE_BOOLEAN:
        bits = value->boolean;
        break;
    case TYPE_INTEGER:
        bits = (uint64_t)value->integer;
        break;
    case TYPE_REAL:
        memcpy(&bits, &value->real, sizeof bits);
        break;
    case TYPE_TEXT:
        add_text(hash, value->text);
        break;
    case TYPE_DECIMAL:
        add_word(hash, (uint64_t)((Uint128)value->decimal >> 64));
        bits = (uint64_t)value->decimal;
        break;
    }
    add_word(hash, bits);
}

static void add_expression(uint64_t *hash, const Ast *ast)
{
    add_text(hash, text_of(ast ? kind_names[ast->kind] : ""));
    if (!ast) {
        return;
    }
    if (ast->kind == AST_LITERAL) {
        add_type(hash, ast->type);
        add_value(hash, &ast->value);
    } else if (ast->kind == AST_CAST) {
        add_type(hash, ast->type);
    } else if (ast->kind == AST_COLLATE) {
        add_text(hash, text_of(collation_name(ast->collation)));
    } else if (ast->kind == AST_COLUMN || ast->kind == AST_CALL) {
        add_text(hash, ast->name);
    }
    add_word(hash, ast->negated);
    add_word(hash, ast->operand_count);
    for (uint32_t i = 0; i < ast->operand_count; i++) {
        add_expression(hash, ast->operands[i]);
    }
}

static void add_select(uint64_t *hash, const Select *select)
{
    add_word(hash, select->item_count);
    for (uint32_t i = 0; i < select->item_count; i++) {
        add_expression(hash, select->items[i].expression);
        add_text(hash, select->items[i].alias);
    }
    add_expression(hash, select->where);
    add_word(hash, select->order_count);
    for (uint32_t i = 0; i < select->order_count; i++) {
        add_expression(hash, select->order[i].expression);
        add_word(hash, select->order[i].descending);
        add_word(hash, select->order[i].nulls_first);
    }
    add_word(hash, select->has_limit);
    add_word(hash, select->has_limit ? select->limit : 0);
}

uint64_t dataset_fingerprint(const Dataset *dataset)
{
    uint64_t hash = 0;
    add_word(&hash, dataset->row_count);
    for (uint32_t column = 0; column < dataset->schema.column_count; column++) {
        const ColumnDef *definition = &dataset->schema.columns[column];
        add_text(&hash, definition->name);
        add_type(&hash, definition->type);
        add_text(&hash, text_of(collation_name(definition->collation)));
        for (size_t row = 0; row < dataset->row_count; row++) {
            Value value = dataset_get(dataset, row, column);
            add_value(&hash, &value);
        }
    }
    return hash;
}

uint64_t case_fingerprint(const Case *c)
{
    uint64_t hash = c->table ? dataset_fingerprint(c->table) : 0;
    add_select(&hash, c->select);
    for (size_t i = 0; i < COUNT_OF(drawn_settings); i++) {
        const SettingInfo *info = setting_info(drawn_settings[i]);
        uint32_t value = c->settings.values[drawn_settings[i]];
        if (info->choices[0]) {
            add_text(&hash, text_of(info->choices[value]));
        } else {
            add_word(&hash, value);
        }
    }
    add_word(&hash, c->parentheses == PARENTHESES_FULL);
    add_word(&hash, c->switches_off);
    return hash;
}
