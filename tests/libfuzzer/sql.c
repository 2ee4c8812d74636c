/* Any text is parsed. A query must come back from the printer unchanged, and the engine's answer
 * to it must satisfy the oracle. Other statements are just run. */
#include "engine/sql/parser.h"
#include "harness/fuzz/check.h"
#include "tests/libfuzzer/fuzz_target.h"

static const char *const setup[] = {
    "SET group-rows = 2",
    "CREATE TABLE t(i INTEGER, r REAL, s TEXT, n TEXT COLLATE NOCASE, b BOOLEAN, d DECIMAL(5,2))",
    "INSERT INTO t VALUES (1, 0.5, 'a', 'A', TRUE, CAST('1.25' AS DECIMAL(5,2))), "
    "(NULL, NULL, NULL, NULL, NULL, NULL), (0, -0.0, '', 'é ', FALSE, CAST(0 AS DECIMAL(5,2))), "
    "(-9223372036854775808, 9e999, 'İ%_12', 'b', NULL, CAST('-999.99' AS DECIMAL(5,2)))",
};

static void check_printing(Arena *arena, const Select *select, Parentheses style)
{
    Buffer first = {0};
    Buffer second = {0};
    Select *again;
    Error err = {0};
    print_select(&first, select, style);
    must(parse_select(arena, buffer_text(&first), &again, &err), &err);
    print_select(&second, again, style);
    bool same = text_equals(buffer_text(&first), buffer_text(&second)) &&
                (!select->where || ast_equals(select->where, again->where));
    for (uint32_t i = 0; same && i < select->item_count; i++) {
        const Ast *item = select->items[i].expression;
        same = !item || ast_equals(item, again->items[i].expression);
    }
    require(same, "printing changed the query", first.bytes);
    buffer_release(&first);
    buffer_release(&second);
}

static void check_against_oracle(Target *target, const Case *c, Text sql)
{
    static Checker *checker;
    Error err = {0};
    if (!checker) {
        must(checker_open(&checker, &err), &err);
    }
    Answer answer = {0};
    Check check;
    must(target->methods->query(target, &(TargetQuery){.sql = sql, .select = c->select}, &answer,
                                &err),
         &err);
    require(answer.kind != ANSWER_BROKE, "the engine broke", answer.error.message);
    if (answer.kind != ANSWER_REFUSED &&
        accepted(check_answer(checker, target, c, &answer, 0, &check, &err), &err)) {
        require(check.verdict.kind == VERDICT_AGREES, "a wrong answer", check.verdict.reason);
    }
    query_result_release(&answer.result);
}

static void run(const Statement *statement, Text sql)
{
    Target *target;
    QueryResult result = {0};
    Error err = {0};
    must(reference_target_open(FAULT_NONE, &target, &err), &err);
    Kleene *engine = reference_target_engine(target);
    for (size_t i = 0; i < COUNT_OF(setup); i++) {
        must(engine_run(engine, text_of(setup[i]), &result, &err), &err);
    }
    if (statement->kind == STATEMENT_SELECT && statement->select) {
        Buffer plan = {0};
        accepted(engine_explain(engine, sql, &plan, &err), &err);
        buffer_release(&plan);
        Case c = {.table = engine_table(engine, statement->select->table),
                  .select = statement->select,
                  .settings = *engine_settings(engine)};
        check_against_oracle(target, &c, sql);
    } else {
        accepted(engine_run(engine, sql, &result, &err), &err);
    }
    query_result_release(&result);
    target->methods->close(target);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Text sql = {(const char *)data, size};
    Arena arena = {0};
    Statement statement;
    Error err = {0};
    if (accepted(parse_statement(&arena, sql, &statement, &err), &err)) {
        if (statement.select) {
            check_printing(&arena, statement.select, PARENTHESES_MINIMAL);
            check_printing(&arena, statement.select, PARENTHESES_FULL);
        }
        run(&statement, sql);
    } else {
        Buffer message = {0};
        print_sql_error(&message, sql, &err);
        require(utf8_valid_length(buffer_text(&message)) == message.length,
                "the message is not UTF-8", message.bytes);
        buffer_release(&message);
    }
    arena_release(&arena);
    return 0;
}
