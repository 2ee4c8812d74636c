#include "engine/base/utf8.h"
#include "engine/sql/parser.h"
#include "generators/enumeration.h"
#include "generators/generator.h"
#include "oracle/typing.h"

#include <criterion/criterion.h>
#include <stdlib.h>

static Error err;

static Generator *open_generator(SeedToken token, const Dataset *data)
{
    Generator *generator;
    cr_assert_eq(generator_open(&token, data, &generator, &err), STATUS_OK, "%s", err.message);
    return generator;
}

static SeedToken small_token(uint64_t seed)
{
    SeedToken token = seed_token_default(seed);
    token.max_rows = 8;
    return token;
}

/* Criterion's assertions are too slow to make one per case unless it has failed. */
#define REQUIRE(condition, ...)                                                                    \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            cr_assert_fail(__VA_ARGS__);                                                           \
        }                                                                                          \
    } while (0)

static Case make_case(Generator *generator, uint64_t number)
{
    Case c;
    REQUIRE(generator_case(generator, number, &c, &err) == STATUS_OK, "%s", err.message);
    return c;
}

static const char *sql_of(const Case *c, Buffer *buffer)
{
    buffer_clear(buffer);
    print_select(buffer, c->select, c->parentheses);
    return buffer->bytes;
}

/* Holds the generator to the parser and the oracle's type rules, and gives the features used. */
static Features check_cases(SeedToken token, const Dataset *data, uint64_t count)
{
    Generator *generator = open_generator(token, data);
    Features allowed = features_generated(token.features);
    Features used = {0};
    Buffer sql = {0};
    Arena arena = {0};
    for (uint64_t number = 0; number < count; number++) {
        Case c = make_case(generator, number);
        Features needs;
        Select *parsed;
        TypedSelect typed;
        arena_reset(&arena);
        sql_of(&c, &sql);
        REQUIRE(utf8_valid_length(buffer_text(&sql)) == sql.length, "bad UTF-8: %s", sql.bytes);
        REQUIRE(parse_select(&arena, buffer_text(&sql), &parsed, &err) == STATUS_OK &&
                    type_select(&arena, &c.table->schema, parsed, &typed, &err) == STATUS_OK &&
                    case_features(&c, &needs, &err) == STATUS_OK,
                "%s: %s", err.message, sql.bytes);
        for (Feature feature = 0; !features_has_all(&allowed, &needs); feature++) {
            REQUIRE(features_has(&allowed, feature) || !features_has(&needs, feature),
                    "%s is off: %s", feature_info(feature)->name, sql.bytes);
        }
        REQUIRE(c.table->row_count <= token.max_rows, "%zu rows", c.table->row_count);
        REQUIRE(c.settings.values[SETTING_ALLOW_INCOMPATIBLE] == SWITCH_OFF, "allow-incompatible");
        features_add_all(&used, &needs);
    }
    arena_release(&arena);
    buffer_release(&sql);
    generator_close(generator);
    return used;
}

Test(generator, cases_are_well_typed_and_use_every_feature)
{
    Features used = check_cases(small_token(1), NULL, 12000);
    Features wanted = features_generated(features_all());
    features_remove(&wanted, FEATURE_DRAW_CASELESS); /* No case needs it. */
    for (Feature feature = 0; feature < FEATURE_COUNT; feature++) {
        cr_expect_eq(features_has(&used, feature), features_has(&wanted, feature), "%s",
                     feature_info(feature)->name);
    }
}

Test(generator, keeps_to_any_set_of_features)
{
    static const Feature types[] = {FEATURE_TYPE_BOOLEAN, FEATURE_TYPE_INTEGER, FEATURE_TYPE_REAL,
                                    FEATURE_TYPE_TEXT, FEATURE_TYPE_DECIMAL};
    for (uint32_t seed = 0; seed <= 40; seed++) {
        SeedToken token = small_token(seed);
        Pcg pcg = pcg_keyed(seed, 0, 0);
        for (Feature feature = 0; feature < FEATURE_COUNT; feature++) {
            if (pcg_below(&pcg, 40 * 40) < seed * seed) {
                features_remove(&token.features, feature);
            }
        }
        features_add(&token.features, types[seed % COUNT_OF(types)]);
        check_cases(token, NULL, 170);
    }
}

Test(generator, needs_some_column_type)
{
    SeedToken token = small_token(1);
    Generator *generator;
    token.features = (Features){0};
    cr_assert_eq(generator_open(&token, NULL, &generator, &err), STATUS_INVALID);
}

Test(generator, keeps_to_any_row_limit)
{
    for (uint32_t max_rows = 0; max_rows < 5; max_rows++) {
        SeedToken token = small_token(max_rows);
        token.max_rows = max_rows;
        check_cases(token, NULL, 330);
    }
}

Test(generator, a_case_does_not_depend_on_those_before_it)
{
    enum { COUNT = 400 };
    uint64_t in_order[COUNT];
    Generator *generator = open_generator(small_token(2), NULL);
    for (uint64_t i = 0; i < COUNT; i++) {
        Case c = make_case(generator, i);
        in_order[i] = case_fingerprint(&c);
    }
    for (uint64_t i = 0; i < COUNT; i++) {
        Case c = make_case(generator, i * 173 % COUNT);
        REQUIRE(case_fingerprint(&c) == in_order[i * 173 % COUNT], "case %d",
                (int)(i * 173 % COUNT));
    }
    generator_close(generator);
}

Test(generator, a_block_shares_its_table_and_layout)
{
    Generator *generator = open_generator(seed_token_default(3), NULL);
    Case first = make_case(generator, 0);
    for (uint64_t i = 1; i < CASES_PER_TABLE; i++) {
        Case c = make_case(generator, i);
        cr_assert_eq(c.table_id, first.table_id);
        for (SettingId id = SETTING_GROUP_ROWS; id <= SETTING_BOUND_BYTES; id++) {
            cr_assert_eq(c.settings.values[id], first.settings.values[id]);
        }
    }
    cr_assert_neq(make_case(generator, CASES_PER_TABLE).table_id, first.table_id);
    generator_close(generator);
}

typedef enum {
    SEEN_EMPTY,
    SEEN_WORD_EDGE,
    SEEN_SEVERAL_GROUPS,
    SEEN_BATCH_OF_WORDS,
    SEEN_NO_NULL,
    SEEN_ALL_NULL,
    SEEN_CONSTANT,
    SEEN_ONE_VALUE_AND_NULLS,
    SEEN_SORTED,
    SEEN_TRUNCATED_TEXT,
    SEEN_COUNT
} Sight;

static void look_at_column(const Case *c, uint32_t column, bool *seen)
{
    size_t rows = c->table->row_count;
    size_t nulls = 0;
    size_t changes = 0;
    size_t rises = 0;
    Value last = value_null();
    for (size_t row = 0; row < rows; row++) {
        Value value = dataset_get(c->table, row, column);
        nulls += value.kind == TYPE_NULL;
        if (value.kind != TYPE_NULL && last.kind != TYPE_NULL) {
            changes += !value_identical(&value, &last);
            rises += value.kind == TYPE_REAL && value.real > last.real;
        }
        last = value.kind == TYPE_NULL ? last : value;
        seen[SEEN_TRUNCATED_TEXT] |=
            value.kind == TYPE_TEXT && value.text.length > c->settings.values[SETTING_BOUND_BYTES];
    }
    seen[SEEN_NO_NULL] |= nulls == 0;
    seen[SEEN_ALL_NULL] |= nulls == rows;
    seen[SEEN_CONSTANT] |= nulls == 0 && changes == 0;
    seen[SEEN_ONE_VALUE_AND_NULLS] |= nulls > 0 && nulls + 5 < rows && changes == 0;
    seen[SEEN_SORTED] |= rises > 5 && rises == changes;
}

Test(generator, tables_take_every_shape)
{
    bool seen[SEEN_COUNT] = {0};
    Generator *generator = open_generator(seed_token_default(1), NULL);
    for (uint64_t block = 0; block < 400; block++) {
        Case c = make_case(generator, block * CASES_PER_TABLE);
        size_t rows = c.table->row_count;
        const uint32_t *sizes = c.settings.values;
        seen[SEEN_EMPTY] |= rows == 0;
        seen[SEEN_WORD_EDGE] |= rows > 64 && rows % 64 == 1;
        seen[SEEN_SEVERAL_GROUPS] |= rows > 3 * (size_t)sizes[SETTING_GROUP_ROWS];
        seen[SEEN_BATCH_OF_WORDS] |=
            sizes[SETTING_BATCH_ROWS] >= 128 && rows > sizes[SETTING_BATCH_ROWS];
        for (uint32_t column = 0; rows > 10 && column < c.table->schema.column_count; column++) {
            look_at_column(&c, column, seen);
        }
    }
    for (Sight sight = 0; sight < SEEN_COUNT; sight++) {
        cr_expect(seen[sight], "shape %d", sight);
    }
    generator_close(generator);
}

Test(generator, samples_a_users_data)
{
    enum { COLUMNS = 12, ROWS = 300 };
    static const char names[] = "x1 ab\"cdefghijk";
    ColumnDef columns[COLUMNS];
    for (size_t i = 0; i < COLUMNS; i++) {
        columns[i] = (ColumnDef){
            {names + i, 2}, type_of(i < 10 ? TYPE_INTEGER : TYPE_TEXT), COLLATION_BINARY};
    }
    char long_text[ROWS * 9];
    memset(long_text, 'y', sizeof long_text);
    Dataset data = {0};
    cr_assert_eq(dataset_reset(&data, &(Schema){text_of("f.csv"), columns, COLUMNS}, &err),
                 STATUS_OK);
    for (int row = 0; row < ROWS; row++) {
        Value values[COLUMNS] = {[10] = value_text((Text){long_text, (size_t)row * 9}),
                                 [11] = value_text(text_of(row % 2 ? "\u00e9" : "e"))};
        for (int i = 0; i < 10; i++) {
            values[i] = value_integer(row * 10 + i);
        }
        cr_assert_eq(dataset_append(&data, values, &err), STATUS_OK);
    }
    SeedToken token = small_token(1);
    token.has_data = true;
    token.data_hash = dataset_fingerprint(&data);
    features_remove(&token.features, FEATURE_TEXT_NON_ASCII);
    check_cases(token, &data, 600);

    bool sampled[COLUMNS] = {0};
    Generator *generator = open_generator(token, &data);
    for (uint64_t block = 0; block < 30; block++) {
        const Dataset *table = make_case(generator, block * CASES_PER_TABLE).table;
        for (uint32_t i = 0; i < table->schema.column_count && table->row_count > 0; i++) {
            uint32_t source;
            cr_assert(schema_find(&data.schema, table->schema.columns[i].name, &source));
            cr_assert(source >= 10 || dataset_get(table, 0, i).integer % 10 == source);
            cr_assert(source != 10 ||
                      dataset_get(table, table->row_count - 1, i).text.length <= 1024);
            sampled[source] = true;
        }
    }
    cr_assert_null(memchr(sampled, false, sizeof sampled));
    generator_close(generator);

    cr_assert_eq(dataset_resize(&data, 0, &err), STATUS_OK);
    token.data_hash = dataset_fingerprint(&data);
    check_cases(token, &data, 64);
    dataset_release(&data);
}

Test(enumeration, each_lap_has_every_formula_once_in_a_new_order)
{
    static const uint64_t sizes[] = {1, 2, 3, 64, 65, 3168};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        uint8_t *times = calloc(sizes[i], 1);
        cr_assert_not_null(times);
        uint64_t repeats = 0;
        for (uint64_t position = 0; position < 2 * sizes[i]; position++) {
            uint64_t index = enumeration_shuffle(7, sizes[i], position);
            REQUIRE(index < sizes[i] && times[index]++ == position / sizes[i], "size %d",
                    (int)sizes[i]);
            repeats += index == enumeration_shuffle(7, sizes[i], position + sizes[i]);
        }
        cr_assert_leq(repeats, 12);
        free(times);
    }
}

Test(enumeration, each_tier_goes_on_where_it_stopped)
{
    uint64_t expected[16] = {0};
    for (uint64_t block = 0; block < 100; block++) {
        uint64_t visits;
        Tier tier = enumeration_tier(block, &visits);
        cr_assert_eq(visits, expected[tier.id]++);
    }
}

static int by_value(const void *a, const void *b)
{
    return (*(const uint64_t *)a > *(const uint64_t *)b) -
           (*(const uint64_t *)a < *(const uint64_t *)b);
}

Test(enumeration, formulas_differ_and_tables_hold_every_combination)
{
    Features features = features_all();
    TableRequest request = {pcg_seeded(1, 1), &features, 100};
    SourceTable table = {0};
    cr_assert_eq(table_draw_grid(&table, &request, 2, &err), STATUS_OK);
    const size_t rows = table.rows.row_count;
    for (size_t i = 0; rows > 0 && i < rows * rows; i++) {
        Value a = dataset_get(&table.rows, i / rows, 0);
        Value b = dataset_get(&table.rows, i % rows, 0);
        bool found = false;
        for (size_t row = 0; row < table.rows.row_count; row++) {
            Value pair[] = {dataset_get(&table.rows, row, 0), dataset_get(&table.rows, row, 1)};
            found = found || (value_identical(&a, &pair[0]) && value_identical(&b, &pair[1]));
        }
        REQUIRE(found, "combination %zu", i);
    }

    for (FormulaSize formulas = FORMULAS_SMALL; formulas <= FORMULAS_LINKED; formulas++) {
        Tier tier = {.column_count = 2, .size = formulas};
        uint64_t size = enumeration_size(tier, &features);
        uint64_t *hashes = calloc(size, sizeof *hashes);
        cr_assert_not_null(hashes);
        Arena arena = {0};
        for (uint64_t index = 0; index < size; index++) {
            Builder b = {.pcg = pcg_seeded(1, 1),
                         .arena = &arena,
                         .table = &table,
                         .permitted = features,
                         .allowed = features};
            Select select = {.where = draw_enumerated(&b, tier, index)->ast};
            hashes[index] = case_fingerprint(&(Case){.table = &table.rows, .select = &select});
            arena_reset(&arena);
        }
        qsort(hashes, size, sizeof *hashes, by_value);
        for (uint64_t i = 1; i < size; i++) {
            REQUIRE(hashes[i] != hashes[i - 1], "a formula comes twice");
        }
        arena_release(&arena);
        free(hashes);
    }
    source_table_release(&table);
}
