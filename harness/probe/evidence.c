#include "harness/probe/evidence.h"

#include "engine/sql/printer.h"

static void print_row(Buffer *out, const Dataset *rows, bool with_names)
{
    for (uint32_t i = 0; i < rows->schema.column_count; i++) {
        const ColumnDef *column = &rows->schema.columns[i];
        Value value = dataset_get(rows, 0, i);
        buffer_puts(out, i > 0 ? ", " : "");
        if (with_names) {
            buffer_printf(out, "%.*s = ", TEXT_ARGS(column->name));
        }
        print_literal(out, &value, column->type);
    }
}

static Status try_row(Checker *checker, Target *target, const Case *c, Dataset *expected,
                      Buffer *out, Error *err)
{
    Check check;
    const char *raises = NULL;
    TRY(check_case(checker, target, c, 0, &check, err));
    if (check.verdict.kind != VERDICT_WRONG_ROWS) {
        return STATUS_OK;
    }
    TRY(check_expected(checker, &check, expected, &raises, err));
    const Dataset *actual = &check.answer->result.rows;
    if (!raises && expected->row_count == 1 && actual->row_count == 1) {
        buffer_puts(out, "with ");
        print_row(out, c->table, true);
        buffer_puts(out, " it gives (");
        print_row(out, actual, false);
        buffer_puts(out, "), not (");
        print_row(out, expected, false);
        buffer_putc(out, ')');
    }
    return buffer_status(out, err);
}

static Status try_rows(Checker *checker, Target *target, const Case *c, Dataset *one,
                       Dataset *expected, Buffer *out, Error *err)
{
    Case single = *c;
    single.table = one;
    size_t length = out->length;
    for (size_t row = 0; row < c->table->row_count && out->length == length; row++) {
        TRY(target->methods->drop_tables(target, err));
        TRY(dataset_reset(one, &c->table->schema, err));
        TRY(dataset_append_from(one, c->table, row, err));
        TRY(try_row(checker, target, &single, expected, out, err));
    }
    return STATUS_OK;
}

Status evidence_of_one_row(Checker *checker, Target *target, const Case *c, Buffer *out, Error *err)
{
    Dataset one = {0};
    Dataset expected = {0};
    Status status = try_rows(checker, target, c, &one, &expected, out, err);
    /* The target borrows the table. */
    Error ignored;
    target->methods->drop_tables(target, &ignored);
    dataset_release(&one);
    dataset_release(&expected);
    return status;
}
