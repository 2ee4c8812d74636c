#include "harness/fuzz/shape.h"
#include "harness/probe/samples.h"

#include <criterion/criterion.h>

static Shape shape_of_error_in(const char *example, uint64_t blame)
{
    Arena arena = {0};
    Dataset table = {0};
    Case c;
    Error err;
    cr_assert_eq(sample_case(example, &arena, &table, &c, &err), STATUS_OK, "%s", err.message);
    Shape shape = shape_of(&c, &(Verdict){.kind = VERDICT_UNEXPECTED_ERROR}, blame);
    dataset_release(&table);
    arena_release(&arena);
    return shape;
}

static bool share_a_group(const char *first, const char *second)
{
    Shape a = shape_of_error_in(first, 0);
    Shape b = shape_of_error_in(second, 0);
    return shape_covers(&a, &b) || shape_covers(&b, &a);
}

Test(shapes, a_lost_guard_is_one_cause_whatever_raises)
{
    cr_assert(share_a_group("COALESCE(i, i / 0)", "COALESCE(i, CAST(junk AS INTEGER))"));
    cr_assert(share_a_group("COALESCE(big, abs(big))", "CASE WHEN p THEN j / i END"));
}

Test(shapes, an_error_that_nothing_guards_is_another_cause)
{
    cr_assert_not(share_a_group("COALESCE(i, i / 0)", "NULLIF(d, e + e)"));
    cr_assert_not(share_a_group("COALESCE(i, i / 0)", "COALESCE(p, i IS NULL)"));
    cr_assert_not(share_a_group("COALESCE(i, i / 0)", "COALESCE(i / j, 0)"));
    cr_assert_not(share_a_group("i / j", "CAST(junk AS INTEGER)"));
}

Test(shapes, a_hoisted_repeat_is_apart_from_a_guard_that_the_same_switch_loses)
{
    Shape lost = shape_of_error_in("CASE WHEN p THEN j / i > 0 END", 1);
    Shape hoisted = shape_of_error_in("CASE WHEN p THEN j / i WHEN q THEN j / i END", 1);
    cr_assert_not(shape_covers(&lost, &hoisted));
    cr_assert_not(shape_covers(&hoisted, &lost));
}
