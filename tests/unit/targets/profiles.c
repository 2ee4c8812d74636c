#include "engine/sql/parser.h"
#include "harness/probe/samples.h"
#include "harness/targets/dialect.h"
#include "harness/targets/profile_rules.h"

#include <criterion/criterion.h>
#include <stdio.h>

static Arena arena;
static Buffer text;
static Dataset table;
static Profile *profile;
static Error err;

static void release(void)
{
    profile_free(profile);
    dataset_release(&table);
    buffer_release(&text);
    arena_release(&arena);
}

TestSuite(profiles, .fini = release);

static Status parse(const char *lines)
{
    profile_free(profile);
    profile = NULL;
    buffer_clear(&text);
    buffer_printf(&text, "kleene-profile 1\n%s\ninclude: standard\n", lines);
    return profile_parse("my.profile", buffer_text(&text), &profile, &err);
}

static void use(const char *lines, const char *version)
{
    cr_assert_eq(parse(lines), STATUS_OK, "%s", err.message);
    cr_assert_eq(profile_settle(profile, version, false, &err), STATUS_OK);
}

/* The example in the profile's dialect, or the reason for refusing it. */
static const char *spelled(const char *example)
{
    Case c;
    Translation translation;
    cr_assert_eq(sample_case(example, &arena, &table, &c, &err), STATUS_OK, "%s", err.message);
    Status status = profile_accepts(profile, &table, c.select, &err);
    if (status != STATUS_OK) {
        cr_assert_eq(status, STATUS_UNSUPPORTED, "%s", err.message);
        return err.message;
    }
    cr_assert_eq(dialect_select(profile, &arena, &table.schema, c.select, &translation, &err),
                 STATUS_OK);
    return translation.sql.bytes;
}

static void expect_condition(const char *condition, const char *wanted)
{
    char example[256];
    snprintf(example, sizeof example, "SELECT i FROM t WHERE %s", condition);
    const char *sql = spelled(example);
    const char *where = strstr(sql, " WHERE ");
    cr_assert_str_eq(where ? where + strlen(" WHERE ") : sql, wanted);
}

Test(profiles, mistakes_are_named_with_their_line)
{
    static const char *const cases[][2] = {
        {"comand: x", "my.profile:2: no keyword named 'comand'; the nearest is command"},
        {"\n# note\ncommand x", "my.profile:4: expected 'KEYWORD ...: VALUE'"},
        {"unsupported in.emtpy: why", "the nearest is in.empty"},
        {"unsupported in.empty:", "give the reason"},
        {"spell divide(INTEGER, BLOB): $1", "not 'BLOB'"},
        {"spell divde: $1", "the nearest is divide"},
        {"spell add(any: $1", "expected ')'"},
        {"spell add: $one", "there is no $one"},
        {"spell add @ >=x: $1", "not a version range"},
        {"command @ >=1: x", "takes no version range"},
        {"differs nans @ <0.1: why", "no hazard named 'nans'"},
        {"error raised: (", "bad pattern"},
        {"error odd: x", "raised, refused or internal"},
        {"switch a: SET ${x}", "${DEFAULT|CHANGED}"},
        {"timeout: soon", "expected seconds"},
        {"include: nothing", "my.profile:2: no target named 'nothing'"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        cr_assert_eq(parse(cases[i][0]), STATUS_INVALID, "%s", cases[i][0]);
        cr_assert_not_null(strstr(err.message, cases[i][1]), "%s", err.message);
    }
    cr_assert_eq(profile_parse("p", text_of("kleene-profile 2\n"), &profile, &err), STATUS_INVALID);
    cr_assert_not_null(strstr(err.message, "format 2"));
}

Test(profiles, survive_a_byte_order_mark_crlf_and_trailing_spaces)
{
    const char *saved = "\xef\xbb\xbfkleene-profile 1 \r\nspell add: plus($*) \t\r\n"
                        "include: standard  \r\n";
    cr_assert_eq(profile_parse("p", text_of(saved), &profile, &err), STATUS_OK, "%s", err.message);
    expect_condition("i + j > 1", "plus(i, j) > 1");
}

Test(profiles, a_no_break_space_is_a_space_except_inside_a_value)
{
    use("spell\u00a0add:\u00a0plus($*, '\u00a0')", "1");
    expect_condition("i + j > 1", "plus(i, j, '\u00a0') > 1");
}

Test(profiles, a_comparison_past_38_digits_is_refused_where_the_engine_casts)
{
    const char *refusal = "no DECIMAL of 38 digits holds all that is compared";
    use("traits: compares-in-38-digits", "1");
    expect_condition("i = CAST(j AS DECIMAL(20,18))", "i = CAST(j AS DECIMAL(20, 18))");
    expect_condition("i = CAST(j AS DECIMAL(20,19))", refusal);
    expect_condition("d IN (CAST(i AS DECIMAL(30,0)), CAST(j AS DECIMAL(9,9)))", refusal);
    use("", "1");
    expect_condition("i = CAST(j AS DECIMAL(20,19))", "i = CAST(j AS DECIMAL(20, 19))");
}

Test(profiles, items_of_types_that_the_engine_cannot_compare_are_refused)
{
    use("incompatible compare.decimal-real: Differs", "1");
    expect_condition("i IN (r, d)", "one IN, BETWEEN or CASE holds both DECIMAL and REAL");
    expect_condition("i IN (j, d)", "i IN (j, d)");
    use("", "1");
    expect_condition("i IN (r, d)", "i IN (r, d)");
}

Test(profiles, the_first_line_in_range_decides)
{
    const char *lines = "spell divide(INTEGER, literal !NULL) @ <2: old($*)\n"
                        "spell divide -> INTEGER: ($1 // $2)\n"
                        "compatible in.empty @ >=2:\n"
                        "unsupported in.*: Not yet\n"
                        "differs nan @ <2: Is a value";
    use(lines, "1.9");
    expect_condition("i / 2 = i / j", "old(i, CAST(2 AS BIGINT)) = (i // j)");
    expect_condition("i IN ()", "in.empty: Not yet");
    cr_assert_eq(profile_semantics(profile)->hazards, hazard_bit(HAZARD_NAN));

    use(lines, "2.0");
    expect_condition("i / 2 = r / x", "(i // CAST(2 AS BIGINT)) = (r / x)");
    Features features = profile_features(profile);
    cr_assert(features_has(&features, FEATURE_IN_EMPTY));
    cr_assert_not(features_has(&features, FEATURE_IN_NULL));
    cr_assert_eq(profile_semantics(profile)->hazards, 0);
}

Test(profiles, levels_by_form_and_by_combination)
{
    use("unsupported in(constant, any...): Needs a column\n"
        "incompatible lower+text.non-ascii: Unicode",
        "1");
    expect_condition("1 + 1 IN (i, j, 2)", "in(constant, any...): Needs a column");
    expect_condition("i IN (1, 2)", "i IN (1, 2)");
    expect_condition("lower(s) = u", "lower(s) = u");
    expect_condition("lower(accent) = u", "lower+text.non-ascii: Unicode");
    cr_assert_eq(profile_settle(profile, "1", true, &err), STATUS_OK);
    expect_condition("lower(accent) = u", "lower(\"accent\") = u");
}

Test(profiles, a_bare_null_gets_the_type_of_its_place)
{
    use("spell null: null_$type\nspell type -> REAL: F", "1");
    expect_condition("NULL", "null_BOOLEAN");
    expect_condition("r + NULL > COALESCE(NULL, NULL)", "(r + null_F) > COALESCE(null_F, null_F)");
    expect_condition("substr(NULL, NULL) = s", "substr(null_VARCHAR, null_BIGINT) = s");
    expect_condition("CASE WHEN NULL THEN NULL ELSE s END = s",
                     "(CASE WHEN null_BOOLEAN THEN null_VARCHAR ELSE s END) = s");
    expect_condition("NULLIF(NULL, p)", "NULLIF(null_BOOLEAN, p)");
    expect_condition("NULLIF(NULL, 0)",
                     "a bare NULL would need one type as an operand and another as the result");
}

Test(profiles, what_may_fold_counts_as_constant)
{
    use("incompatible divide(any, constant): It multiplies", "1");
    expect_condition("r / COALESCE(3.0, x) > r", "divide(any, constant): It multiplies");
    expect_condition("r / COALESCE(x, 3.0) > r", "(r / COALESCE(x, 3.0e0)) > r");
}

Test(profiles, branches_that_need_rounding_go_only_to_an_engine_that_rounds)
{
    const char *condition = "COALESCE(CAST(d AS DECIMAL(37,34)), i) IS NULL";
    use("", "1");
    expect_condition(condition, "COALESCE(CAST(d AS DECIMAL(37, 34)), i) IS NULL");
    use("incompatible arithmetic.decimal-rounded: It keeps the scale", "1");
    expect_condition(condition, "no DECIMAL of 38 digits holds all the branches");
    expect_condition("COALESCE(d, i) IS NULL", "COALESCE(d, i) IS NULL");
}

Test(profiles, tests_that_ignore_case_use_the_engine_s_own_operators)
{
    use("", "1");
    expect_condition("lower(s) LIKE 'a%'", "lower(s) LIKE 'a%'");
    expect_condition("s REGEXP '(?i)a'", "regexp_like(s, '(?i)a')");

    use("spell ilike: il($*)\nspell not-ilike: nil($*)\n"
        "spell iregexp: ir($*)\nspell not-iregexp: nir($*)",
        "1");
    expect_condition("lower(s) LIKE 'a%'", "il(s, 'a%')");
    expect_condition("lower(s) NOT LIKE 'a%'", "nil(s, 'a%')");
    expect_condition("lower(s) REGEXP '^a$'", "ir(s, '^a$')");
    expect_condition("s NOT REGEXP '(?i)^A$'", "nir(s, '^A$')");

    /* Each of these would match more if it ignored case. */
    expect_condition("lower(s) LIKE 'A%'", "lower(s) LIKE 'A%'");
    expect_condition("upper(s) LIKE 'a%'", "upper(s) LIKE 'a%'");
    expect_condition("lower(s) LIKE u", "lower(s) LIKE u");
    expect_condition("s LIKE '(?i)a'", "s LIKE '(?i)a'");
    expect_condition("lower(s) REGEXP '[@-_]'", "regexp_like(lower(s), '[@-_]')");
    expect_condition("lower(s) REGEXP '\\x41'", "regexp_like(lower(s), '\\x41')");
}

Test(profiles, collations_are_written_where_the_engine_would_choose_another)
{
    use("spell name: $1\n"
        "spell column-definition -> NOCASE: $1 $type CI\n"
        "spell collate -> NOCASE: ci($1)\n"
        "spell collate -> UTF8_LCASE: fold($1)\n"
        "spell collate -> BINARY: bin($1)",
        "1");
    expect_condition("nocase = 'A'", "nocase = 'A'");
    expect_condition("nocase = s", "nocase = ci(s)");
    expect_condition("s = nocase", "s = bin(nocase)");
    expect_condition("nocase LIKE 'a'", "bin(nocase) LIKE 'a'");
    expect_condition("(s COLLATE NOCASE || u) = 'a'", "ci((s || u)) = 'a'");
    expect_condition("lcase = 'A'", "fold(lcase) = fold('A')");
    expect_condition("'a' BETWEEN s AND nocase",
                     "one BETWEEN or CASE compares under two collations");
    cr_assert_str_eq(spelled("min(lcase)"),
                     "NULLIF, min and max need a collation that the engine has");
}

Test(profiles, text_and_names_stay_text)
{
    ColumnDef column = {text_of("a`; --$1"), type_of(TYPE_TEXT), COLLATION_BINARY};
    Value value = value_text(text_of("\\'$2"));
    cr_assert_eq(dataset_reset(&table, &(Schema){text_of("x\"y"), &column, 1}, &err), STATUS_OK);
    cr_assert_eq(dataset_append(&table, &value, &err), STATUS_OK);
    Text sql;
    size_t row = 0;
    use("", "1");
    cr_assert_eq(dialect_insert(profile, &arena, &table, &row, &sql, &err), STATUS_OK);
    cr_assert_str_eq(sql.bytes, "INSERT INTO \"x\"\"y\" VALUES ('\\''$2')");

    use("spell name: `$1`\ntraits: backslash-escapes", "1");
    row = 0;
    cr_assert_eq(dialect_insert(profile, &arena, &table, &row, &sql, &err), STATUS_OK);
    cr_assert_str_eq(sql.bytes, "INSERT INTO `x\"y` VALUES ('\\\\\\'$2')");
    cr_assert_eq(dialect_create(profile, &arena, &table.schema, &sql, &err), STATUS_OK);
    cr_assert_str_eq(sql.bytes, "CREATE TABLE `x\"y` (`a``; --$1` VARCHAR)");
}

Test(profiles, outputs_get_distinct_names_and_keys_say_where_null_goes)
{
    use("", "1");
    cr_assert_str_eq(spelled("SELECT i, i, -j AS i2 FROM t ORDER BY 2 DESC, i2 LIMIT 3"),
                     "SELECT i, i AS o2, (- j) AS o3 FROM t "
                     "ORDER BY o2 DESC NULLS LAST, o3 ASC NULLS FIRST LIMIT 3");
}

Test(profiles, a_spelling_that_doubles_its_operand_cannot_run_away)
{
    use("spell not: (NOT $1 AND NOT $1 AND NOT $1 AND NOT $1 AND NOT $1 AND NOT $1)", "1");
    expect_condition("NOT NOT NOT NOT NOT NOT NOT NOT NOT NOT NOT NOT NOT NOT NOT NOT NOT p",
                     "the statement is too long in the target's dialect");
}

Test(profiles, errors_are_sorted_by_the_first_pattern_that_matches)
{
    use("error internal: INTERNAL\nerror refused: ^(Binder [a-z]+)", "1");
    Answer answer = {.kind = ANSWER_RAISED};
    cr_assert_eq(profile_sort_error(profile, text_of("overflow"), &answer, &err), STATUS_OK);
    cr_assert_eq(answer.kind, ANSWER_RAISED);
    cr_assert_eq(profile_sort_error(profile, text_of("Binder error at 12"), &answer, &err),
                 STATUS_OK);
    cr_assert_eq(answer.kind, ANSWER_REFUSED);
    cr_assert_str_eq(answer.error.message, "Binder error");
    cr_assert_eq(profile_sort_error(profile, text_of("Binder x INTERNAL\ntrace"), &answer, &err),
                 STATUS_OK);
    cr_assert_eq(answer.kind, ANSWER_BROKE);
    cr_assert_str_eq(answer.error.message, "Binder x INTERNAL");
}

Test(profiles, each_probe_example_uses_its_feature)
{
    for (Feature feature = 0; feature < FEATURE_COUNT; feature++) {
        const char *example = sample_for_feature(feature);
        Case c;
        Features needed;
        if (example) {
            cr_assert_eq(sample_case(example, &arena, &table, &c, &err), STATUS_OK, "%s", example);
            cr_assert_eq(case_features(&c, &needed, &err), STATUS_OK, "%s", example);
            cr_expect(features_has(&needed, feature), "%s: %s", feature_info(feature)->name,
                      example);
        }
    }
}
