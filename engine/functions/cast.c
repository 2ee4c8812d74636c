/* CAST, and the conversions that the binder adds. */
#include "engine/exec/lanes.h"
#include "engine/types/number_text.h"

static Decimal as_decimal(const Value *value)
{
    return (Decimal){value->decimal, value->scale};
}

static double to_real(const Value *value)
{
    switch (value->kind) {
    case TYPE_INTEGER:
        return (double)value->integer;
    case TYPE_REAL:
        return value->real;
    case TYPE_TEXT:
        return real_from_text(value->text);
    default:
        return real_from_decimal(as_decimal(value));
    }
}

static Outcome to_integer(const Value *value, int64_t *out)
{
    if (value->kind == TYPE_DECIMAL) {
        Int128 whole = value->decimal / decimal_powers[value->scale];
        *out = (int64_t)whole;
        return whole == *out ? OUTCOME_VALUE : OUTCOME_DECIMAL_OVERFLOW;
    }
    if (value->kind == TYPE_TEXT) {
        *out = integer_from_text(value->text);
    } else {
        *out = value->kind == TYPE_REAL ? real_to_integer(value->real) : value->integer;
    }
    return OUTCOME_VALUE;
}

static bool to_decimal(const Value *value, Type type, Int128 *out)
{
    switch (value->kind) {
    case TYPE_INTEGER:
        return decimal_rescale((Decimal){value->integer, 0}, type, out);
    case TYPE_REAL:
        return decimal_from_real(value->real, type, out);
    case TYPE_TEXT:
        return decimal_from_text(value->text, type, out);
    default:
        return decimal_rescale(as_decimal(value), type, out);
    }
}

static Text to_text(const Value *value, Arena *arena)
{
    char digits[NUMBER_TEXT_SIZE];
    switch (value->kind) {
    case TYPE_INTEGER:
        return arena_copy_text(arena, integer_to_text(value->integer, digits));
    case TYPE_REAL:
        return arena_copy_text(arena, real_to_text(value->real, digits));
    case TYPE_DECIMAL:
        return arena_copy_text(arena, decimal_to_text(as_decimal(value), digits));
    default:
        return value->text;
    }
}

Outcome cast_value(const Value *value, Type to, Arena *arena, Value *out)
{
    Value from = value->kind == TYPE_BOOLEAN ? value_integer(value->boolean) : *value;
    switch (to.kind) {
    case TYPE_BOOLEAN:
        *out = value_boolean(from.kind == TYPE_DECIMAL ? from.decimal != 0 : to_real(&from) != 0);
        return OUTCOME_VALUE;
    case TYPE_INTEGER:
        *out = value_integer(0);
        return to_integer(&from, &out->integer);
    case TYPE_REAL:
        *out = value_real(to_real(&from));
        return OUTCOME_VALUE;
    case TYPE_DECIMAL:
        *out = value_decimal(0, to.scale);
        return to_decimal(&from, to, &out->decimal) ? OUTCOME_VALUE : OUTCOME_DECIMAL_OVERFLOW;
    default:
        *out = value_text(to_text(&from, arena));
        return OUTCOME_VALUE;
    }
}

static Status cast_row(const RowCall *call, Value *out)
{
    Value result;
    Outcome outcome = cast_value(&call->arguments[0], call->expr->type, call->arena, &result);
    if (call->arena->failed) {
        return error_no_memory(call->err);
    }
    return row_settle(call, outcome, result, out);
}

enum { INTEGER_DIGITS = 19, EXACT_REAL_DIGITS = 15 };

static int whole_digits(Type type)
{
    if (type.kind == TYPE_DECIMAL) {
        return type.precision - type.scale;
    }
    return type.kind == TYPE_INTEGER ? INTEGER_DIGITS : 1;
}

static bool may_overflow(Type from, Type to)
{
    if (to.kind == TYPE_INTEGER) {
        return from.kind == TYPE_DECIMAL && whole_digits(from) >= INTEGER_DIGITS;
    }
    if (to.kind != TYPE_DECIMAL || from.kind == TYPE_NULL) {
        return false;
    }
    if (from.kind == TYPE_REAL || from.kind == TYPE_TEXT) {
        return true;
    }
    bool may_carry = from.scale > to.scale;
    return whole_digits(from) + may_carry > whole_digits(to);
}

static bool prepare_cast(Expr *expr, Arena *arena)
{
    (void)arena;
    if (!may_overflow(expr->operands[0]->type, expr->type)) {
        expr->raises = RAISES_NEVER;
    }
    return true;
}

static Support cast_support(const Expr *expr)
{
    Type from = expr->operands[0]->type;
    Type to = expr->type;
    if (from.kind == TYPE_NULL || to.kind == TYPE_INTEGER) {
        return support_compatible();
    }
    if (from.kind == TYPE_TEXT || to.kind == TYPE_TEXT) {
        return support_unsupported("TEXT has a kernel only for conversion to INTEGER");
    }
    if (from.kind == TYPE_REAL && to.kind == TYPE_DECIMAL) {
        return support_unsupported("REAL to DECIMAL goes by way of printed digits");
    }
    if (from.kind == TYPE_DECIMAL && to.kind == TYPE_REAL && from.precision > EXACT_REAL_DIGITS) {
        return (Support){SUPPORT_INCOMPATIBLE,
                         "past 15 digits the kernel rounds twice, so the last bits may differ"};
    }
    return support_compatible();
}

static Status convert_rows(const KernelCall *call, Type from, Type to)
{
    FOR_EACH_ROW (row, call->rows) {
        Value value = vector_get(call->arguments, from, row);
        Value result;
        TRY(kernel_settle(call, cast_value(&value, to, call->arena, &result), row));
        vector_values_put(call->values, row, &result);
    }
    return STATUS_OK;
}

static Status cast_kernel(const KernelCall *call)
{
    Type from = call->expr->operands[0]->type;
    Type to = call->expr->type;
    Vector input = call->arguments[0];
    Selection rows = call->rows;
    if (from.kind == TYPE_INTEGER && to.kind == TYPE_REAL) {
        call->lanes->integers_to_reals(&input, rows, call->values);
    } else if (from.kind == TYPE_DECIMAL && to.kind == TYPE_REAL) {
        double power = (double)decimal_powers[from.scale];
        FOR_EACH_ROW (row, rows) {
            ((double *)call->values)[row] = (double)vector_decimal(&input, row) / power;
        }
    } else if (from.kind == TYPE_BOOLEAN && to.kind == TYPE_INTEGER) {
        FOR_EACH_ROW (row, rows) {
            ((int64_t *)call->values)[row] = vector_get(&input, type_of(TYPE_BOOLEAN), row).boolean;
        }
    } else if (from.kind == TYPE_TEXT) {
        FOR_EACH_ROW (row, rows) {
            ((int64_t *)call->values)[row] = integer_from_text(vector_text(&input, row));
        }
    } else if (from.kind == TYPE_DECIMAL && to.kind == TYPE_DECIMAL && from.scale <= to.scale &&
               !may_overflow(from, to)) {
        Int128 power = decimal_powers[to.scale - from.scale];
        FOR_EACH_ROW (row, rows) {
            ((Int128 *)call->values)[row] = vector_decimal(&input, row) * power;
        }
    } else {
        return convert_rows(call, from, to);
    }
    return STATUS_OK;
}

const Function function_cast = {
    .name = "CAST",
    .flags = FUNCTION_OPERATOR | FUNCTION_MAKES_NULLS,
    .cost = 10,
    .raises = RAISES_IF_ANSI,
    .parameter_count = 1,
    .prepare = prepare_cast,
    .row = cast_row,
    .kernel = cast_kernel,
    .support = cast_support,
};
