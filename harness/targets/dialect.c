#include "harness/targets/dialect.h"

#include "harness/targets/speller.h"

#include <inttypes.h>

/* Small enough for any engine's parser. */
enum { INSERT_MAX_ROWS = 500, INSERT_MAX_BYTES = 1 << 18 };

static const Type no_type = {.kind = TYPE_NULL};

static Status finish(Speller *speller, Status status)
{
    buffer_release(&speller->scratch);
    return status;
}

/* Some engines want every output to have a name of its own, which no column has. */
static Status name_output(Speller *speller, uint32_t index, Piece *out)
{
    uint64_t number = index + 1;
    for (uint32_t taken;; number += 10000) {
        buffer_printf(&speller->scratch, "o%" PRIu64, number);
        *out = (Piece){.facts = FACT_ANY};
        TRY(speller_keep(speller, &out->text));
        if (!speller->schema || !schema_find(speller->schema, out->text, &taken)) {
            return STATUS_OK;
        }
    }
}

static bool is_new_column(const TypedSelect *query, uint32_t index)
{
    const Typed *output = &query->outputs[index];
    for (uint32_t i = 0; i < index && output->ast->kind == AST_COLUMN; i++) {
        if (query->outputs[i].ast->kind == AST_COLUMN &&
            query->outputs[i].column == output->column) {
            return false;
        }
    }
    return output->ast->kind == AST_COLUMN;
}

/* Fills `names` with what ORDER BY calls each output. */
static Status append_outputs(Speller *speller, const TypedSelect *query, Piece *names, Buffer *sql)
{
    for (uint32_t i = 0; i < query->output_count; i++) {
        TRY(spell_expression(speller, &query->outputs[i], type_of(TYPE_INTEGER), COLLATION_ANY,
                             &names[i]));
        buffer_puts(sql, i == 0 ? "SELECT " : ", ");
        buffer_append(sql, names[i].text);
        if (!is_new_column(query, i)) {
            TRY(name_output(speller, i, &names[i]));
            buffer_printf(sql, " AS %.*s", TEXT_ARGS(names[i].text));
        }
    }
    return STATUS_OK;
}

static bool has_collations(const Schema *schema)
{
    for (uint32_t i = 0; schema && i < schema->column_count; i++) {
        if (schema->columns[i].collation != COLLATION_BINARY) {
            return true;
        }
    }
    return false;
}

static Status append_key(Speller *speller, const TypedKey *key, const Piece *names, Buffer *sql)
{
    const Typed *expression = key->expression;
    Piece parts[] = {{{0}, 0, false},
                     {text_of(key->descending ? "DESC" : "ASC"), FACT_ANY, false},
                     {text_of(key->nulls_first ? "FIRST" : "LAST"), FACT_ANY, false}};
    /* An output's name would leave the collation to the engine's own rules. */
    bool collated = expression->type.kind == TYPE_TEXT &&
                    (expression->collation != COLLATION_BINARY || has_collations(speller->schema));
    if (key->output != TYPED_NO_OUTPUT && !collated) {
        parts[0] = names[key->output];
    } else {
        TRY(spell_expression(speller, expression, type_of(TYPE_INTEGER), expression->collation,
                             &parts[0]));
    }
    Piece whole;
    TRY(spell_construct(speller, CONSTRUCT_SORT_KEY, parts, COUNT_OF(parts), no_type,
                        COLLATION_BINARY, &whole));
    buffer_append(sql, whole.text);
    return STATUS_OK;
}

static Status append_select(Speller *speller, const TypedSelect *query, Buffer *sql)
{
    Piece *names = ARENA_NEW(speller->arena, Piece, query->output_count);
    if (!names) {
        return error_no_memory(speller->err);
    }
    TRY(append_outputs(speller, query, names, sql));
    Piece piece;
    if (speller->schema) {
        TRY(spell_name(speller, speller->schema->name, &piece));
        buffer_printf(sql, " FROM %.*s", TEXT_ARGS(piece.text));
    }
    if (query->where) {
        TRY(spell_expression(speller, query->where, type_of(TYPE_BOOLEAN), COLLATION_ANY, &piece));
        buffer_puts(sql, " WHERE ");
        buffer_append(sql, piece_bare(&piece));
    }
    for (uint32_t i = 0; i < query->key_count; i++) {
        buffer_puts(sql, i == 0 ? " ORDER BY " : ", ");
        TRY(append_key(speller, &query->keys[i], names, sql));
    }
    if (query->select->has_limit) {
        buffer_printf(sql, " LIMIT %" PRIu64, query->select->limit);
    }
    return STATUS_OK;
}

/* Keeps `*built` in the arena, and releases it. */
static Status keep_built(Speller *speller, Status status, Buffer *built, Text *out)
{
    buffer_release(&speller->scratch);
    speller->scratch = *built;
    *built = (Buffer){0};
    return status == STATUS_OK ? speller_keep(speller, out) : status;
}

static Status describe_outputs(Arena *arena, const Schema *schema, const TypedSelect *query,
                               Schema *out, Error *err)
{
    ColumnDef *columns = ARENA_NEW(arena, ColumnDef, query->output_count);
    if (!columns) {
        return error_no_memory(err);
    }
    for (uint32_t i = 0; i < query->output_count; i++) {
        const Ast *output = query->outputs[i].ast;
        columns[i] = (ColumnDef){.name = output->kind == AST_COLUMN ? output->name : text_of(""),
                                 .type = query->outputs[i].type};
    }
    ColumnDef *column = columns;
    for (uint32_t i = 0; i < query->select->item_count; i++) {
        const SelectItem *item = &query->select->items[i];
        if (item->alias.length > 0) {
            column->name = item->alias;
        } else if (item->expression && column->name.length == 0 && item->source.length > 0) {
            column->name = item->source;
        }
        column += item->expression || !schema ? 1 : schema->column_count;
    }
    *out = (Schema){text_of(""), columns, query->output_count};
    return STATUS_OK;
}

Status dialect_result(Arena *arena, const Schema *schema, const Select *select, Schema *out,
                      Error *err)
{
    TypedSelect query;
    TRY(type_select(arena, schema, select, &query, err));
    return describe_outputs(arena, schema, &query, out, err);
}

Status dialect_select(const Profile *profile, Arena *arena, const Schema *schema,
                      const Select *select, Translation *out, Error *err)
{
    TypedSelect query;
    TRY(type_select(arena, schema, select, &query, err));
    TRY(describe_outputs(arena, schema, &query, &out->result, err));

    Speller speller = {.profile = profile, .schema = schema, .arena = arena, .err = err};
    Buffer sql = {0};
    Status status = append_select(&speller, &query, &sql);
    return finish(&speller, keep_built(&speller, status, &sql, &out->sql));
}

/* A statement whose operands are a table's name, and `list`, which it releases. */
static Status spell_statement(Speller *speller, Construct construct, Text table, Status so_far,
                              Buffer *list, Text *out)
{
    Piece parts[2] = {[1] = {.facts = FACT_ANY}};
    Piece whole;
    TRY(keep_built(speller, so_far, list, &parts[1].text));
    TRY(spell_name(speller, table, &parts[0]));
    TRY(spell_construct(speller, construct, parts, COUNT_OF(parts), no_type, COLLATION_BINARY,
                        &whole));
    *out = whole.text;
    return STATUS_OK;
}

static Status append_definitions(Speller *speller, const Schema *schema, Buffer *list)
{
    for (uint32_t i = 0; i < schema->column_count; i++) {
        const ColumnDef *column = &schema->columns[i];
        bool declared = speller_declares(speller, column->collation);
        Piece name;
        Piece definition;
        TRY(spell_name(speller, column->name, &name));
        TRY(spell_construct(speller, CONSTRUCT_COLUMN_DEFINITION, &name, 1, column->type,
                            declared ? column->collation : COLLATION_BINARY, &definition));
        buffer_printf(list, "%s%.*s", i == 0 ? "" : ", ", TEXT_ARGS(definition.text));
    }
    return STATUS_OK;
}

Status dialect_create(const Profile *profile, Arena *arena, const Schema *schema, Text *out,
                      Error *err)
{
    Speller speller = {.profile = profile, .arena = arena, .err = err};
    Buffer list = {0};
    Status status = append_definitions(&speller, schema, &list);
    return finish(&speller,
                  spell_statement(&speller, CONSTRUCT_CREATE, schema->name, status, &list, out));
}

Status dialect_drop(const Profile *profile, Arena *arena, Text table, Text *out, Error *err)
{
    Speller speller = {.profile = profile, .arena = arena, .err = err};
    Buffer none = {0};
    return finish(&speller,
                  spell_statement(&speller, CONSTRUCT_DROP, table, STATUS_OK, &none, out));
}

static Status append_rows(Speller *speller, const Dataset *table, size_t *row, Buffer *list)
{
    for (size_t first = *row; *row < table->row_count && *row - first < INSERT_MAX_ROWS &&
                              list->length < INSERT_MAX_BYTES;
         (*row)++) {
        buffer_puts(list, *row == first ? "(" : ", (");
        for (uint32_t i = 0; i < table->schema.column_count; i++) {
            /* As in a comparison, the column gives the literal its type. */
            Piece literal;
            TRY(spell_literal(speller, dataset_get(table, *row, i), table->schema.columns[i].type,
                              FACT_COMPARED, &literal));
            buffer_puts(list, i == 0 ? "" : ", ");
            buffer_append(list, literal.text);
        }
        buffer_putc(list, ')');
    }
    return STATUS_OK;
}

Status dialect_insert(const Profile *profile, Arena *arena, const Dataset *table, size_t *row,
                      Text *out, Error *err)
{
    Speller speller = {.profile = profile, .arena = arena, .err = err};
    Buffer list = {0};
    Status status = append_rows(&speller, table, row, &list);
    return finish(&speller, spell_statement(&speller, CONSTRUCT_INSERT, table->schema.name, status,
                                            &list, out));
}
