/* The productions that the grammar's files share. builder.h gives the rules for calling them. */
#ifndef KLEENE_GENERATORS_GRAMMAR_H
#define KLEENE_GENERATORS_GRAMMAR_H

#include "generators/builder.h"

/* leaves.c */

/* Of that kind, or of any for TYPE_NULL. It is often the column that was used last. */
Term *draw_column(Builder *b, TypeKind kind);
Term *draw_literal(Builder *b, TypeKind kind);

/* At, beside or outside the values that `subject` takes, and comparable with it. */
Term *draw_literal_for(Builder *b, const Term *subject);

/* A value that `subject` is thought to take, of its type; a random one if it seems always NULL. */
Value draw_value_of(Builder *b, const Term *subject);

/* scalars.c */

/* Of that kind, except that one number may stand for another, or a bare NULL for anything. */
Term *draw_scalar(Builder *b, TypeKind kind, int depth);

/* An expression of any kind but for a comparison; most often over a single column. */
Term *draw_subject(Builder *b, int depth);

/* One operator, function or cast, straight on columns and literals. */
Term *draw_operation(Builder *b);

/* A cast to some type of that kind. */
Term *draw_converted(Builder *b, Term *operand, TypeKind kind);

/* Something to compare `subject` with. At depth 0 it holds no column. */
Term *draw_operand_for(Builder *b, Term *subject, int depth);

/* Any collation that is on, BINARY too. */
Term *draw_collated(Builder *b, Term *text);

Term *draw_case(Builder *b, const Request *request);
Term *draw_simple_case(Builder *b, const Request *request);
Term *draw_coalesce(Builder *b, const Request *request);
Term *draw_nullif(Builder *b, const Request *request);
Term *draw_cast(Builder *b, const Request *request);

/* wrappers.c */

/* A function of `column` and constants, or else the column. */
Term *draw_wrapped(Builder *b, Term *column);

/* patterns.c: productions that test the request's subject, which is TEXT. */

Term *draw_like(Builder *b, const Request *request);
Term *draw_regexp_test(Builder *b, const Request *request);
Term *draw_caseless_test(Builder *b, const Request *request);
Term *draw_starts_with(Builder *b, const Request *request);

/* A regular expression, or some characters, that `subject` is likely to hold. */
Term *draw_regex_for(Builder *b, const Term *subject);
Term *draw_part_of(Builder *b, const Term *subject);

/* regexes.c: for a subject that is TEXT. */

Term *draw_composed_regex(Builder *b, const Term *subject);

/* For one character, or a run of them. */
Term *draw_character_regex(Builder *b, const Term *subject);

/* conditions.c */

Term *draw_condition(Builder *b, int depth);

/* One comparison, membership, range, pattern or NULL test. */
Term *draw_test_of(Builder *b, Term *subject, int depth);

/* Tests of `subject` against constants, perhaps under AND, OR and NOT. */
Term *draw_tests_of(Builder *b, Term *subject, int depth);

/* A test of a column that is likely to be `truth` on some rows, but not on nearly all. */
Term *draw_splitting_test(Builder *b, bool truth);

/* A test of an expression that engines think costly, or able to raise. */
Term *draw_costly_test(Builder *b);

/* The same under AND or OR, after an operand that spares it some rows. */
Term *draw_spared_test(Builder *b);

/* variants.c */

/* The same but for one operator, literal, column, collation or type. */
Term *draw_variant(Builder *b, Term *term);

/* TRUE where `condition` is FALSE and FALSE where it is TRUE, with NOT or without. */
Term *draw_negation(Builder *b, Term *condition);

/* TRUE and FALSE just where `condition` is, but under another operator. NULL may become FALSE. */
Term *draw_disguise(Builder *b, Term *condition);

/* hazards.c: an operation that raises on some rows, behind a guard that keeps it from them. */

Term *draw_guarded_condition(Builder *b, const Request *request);
Term *draw_guarded_scalar(Builder *b, const Request *request);

/* filters.c */

/* If `column` is given, the filter is likely to test it. */
Term *draw_filter(Builder *b, Term *column);

/* query.c */

/* Fills in all but the table's name. False if the features leave no room for this query. */
bool draw_query(Builder *b, Select *out);

/* Outputs every column, and keeps the rows where `filter` is TRUE, or all if it is NULL. */
bool plain_query(Builder *b, Term *filter, Select *out);

#endif
