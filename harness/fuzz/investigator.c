#include "harness/fuzz/investigator.h"

#include "harness/casefile/case_file.h"
#include "harness/fuzz/describe.h"
#include "harness/targets/profile.h"

/* A cause is shrunk this many times for sure. After that, its likely repeats are shrunk only
 * while diagnosis has made less than one run for every so many queries. */
enum { SURE_SHRINKS = 3, QUERIES_PER_RUN = 1, QUERIES_PER_FOREIGN_RUN = 10 };

static Status need_oracle(Investigator *investigator, Error *err)
{
    return investigator->oracle ? STATUS_OK : oracle_open(&investigator->oracle, err);
}

Status investigator_project(Investigator *investigator, Case *c, Arena *arena, Error *err)
{
    OracleQuery query = {.table = c->table, .select = c->select, .with_projection = true};
    const Evaluation *evaluation;
    TRY(need_oracle(investigator, err));
    TRY(oracle_evaluate(investigator->oracle, &query, &evaluation, err));
    c->select = select_copy(arena, evaluation->projection);
    return c->select ? STATUS_OK : error_no_memory(err);
}

/* Mutes. */

typedef struct {
    Tester *tester;
    bool fails;
} Example;

static Status try_example(void *context, const Case *c, size_t line, Error *err)
{
    (void)line;
    Example *example = context;
    Target *target = example->tester->target;
    Case unnumbered = *c;
    unnumbered.table_id = 0;
    Verdict verdict;
    TRY(tester_run(example->tester, &unnumbered, &verdict, err));
    example->fails |= verdict.kind != VERDICT_AGREES;
    return target->methods->drop_tables(target, err);
}

static Status report_if_stale(Investigator *investigator, const Mute *mute, Error *err)
{
    Tester tester = *investigator->tester;
    tester.isolated = !tester.target->profile;
    Example example = {.tester = &tester};
    Settings settings = settings_default();
    Status tried = case_file_visit(mute->values[MUTE_EXAMPLE], &settings, tester.target,
                                   try_example, &example, err);
    if (tried != STATUS_OK) {
        return error_set(err, tried, "%s:%zu: the example of mute '%s': %s", mute->path, mute->line,
                         mute->name, err->message);
    }
    if (example.fails || tester.board->stop == STOP_NOW) {
        return STATUS_OK;
    }
    Finding news = {0};
    buffer_puts(&news.fields[FIELD_MUTE], mute->name);
    Status status = news_send(investigator->news, NEWS_STALE_MUTE, &news, err);
    finding_release(&news);
    return status;
}

Status investigator_load_mutes(Investigator *investigator, bool try_examples, Error *err)
{
    const FuzzPlan *plan = investigator->plan;
    const Target *target = investigator->tester->target;
    Mutes *mutes = &investigator->mutes;
    if (plan->mutes && plan->mutes_file) {
        TRY(mutes_read(mutes, plan->mutes_file, err));
    }
    for (size_t i = 0; plan->mutes && target->profile && profile_mutes_path(target->profile, i);
         i++) {
        TRY(mutes_read(mutes, profile_mutes_path(target->profile, i), err));
    }
    for (uint32_t i = 0; try_examples && i < mutes->count; i++) {
        if (mute_is_for_version(&mutes->items[i], target->version)) {
            TRY(report_if_stale(investigator, &mutes->items[i], err));
        }
    }
    return STATUS_OK;
}

static Status apply_mutes(const Investigator *investigator, Finding *finding, Error *err)
{
    TRY(mutes_match(&investigator->mutes, investigator->tester->target->version, finding,
                    &finding->shape.mute, err));
    if (finding->shape.mute != 0) {
        const Mute *mute = &investigator->mutes.items[finding->shape.mute - 1];
        buffer_puts(&finding->fields[FIELD_MUTE], mute->name);
        buffer_puts(&finding->fields[FIELD_LINK], mute->values[MUTE_LINK]);
        buffer_clear(&finding->fields[FIELD_CAUSE]);
        buffer_printf(&finding->fields[FIELD_CAUSE], "muted: %s", mute->name);
    }
    return STATUS_OK;
}

/* Precedents. */

/* Each try at another engine's internal error costs a restart, and its message already tells it
 * from others. What Kleene says of a death or a hang, which starts "the target", does not. */
static bool names_its_cause(const Target *target, const Verdict *verdict)
{
    return target->profile && verdict->kind == VERDICT_BROKE &&
           !strstr(verdict->reason, "the target ");
}

/* Finds a well-shrunk cause that has the failure's kind, marks and blame. */
static Status find_precedent(Investigator *investigator, const Failure *failure,
                             const Precedent **out, Error *err)
{
    Tester *tester = investigator->tester;
    uint64_t unfit = 0; /* Blames that have been tried, to save trying each again. */
    bool core_is_unfit = false;
    uint32_t sure_shrinks = names_its_cause(tester->target, &failure->verdict) ? 1 : SURE_SHRINKS;
    *out = NULL;
    for (size_t i = 0; i < investigator->precedent_count && !*out; i++) {
        const Precedent *precedent = &investigator->precedents[i];
        uint64_t blame = precedent->before.blame;
        Shape shape = shape_of(&failure->c, &failure->verdict, blame);
        if (precedent->shrinks < sure_shrinks || !shape_covers(&precedent->before, &shape) ||
            (blame == 0 ? core_is_unfit : (blame & ~unfit) == 0)) {
            continue;
        }
        bool fits = failure->verdict.kind >= VERDICT_REFUSED;
        if (!fits) {
            TRY(diagnose_fits_blame(tester, failure, blame, &fits, err));
        }
        *out = fits ? precedent : NULL;
        unfit |= blame;
        core_is_unfit |= blame == 0;
    }
    return STATUS_OK;
}

static Status set_precedent(Investigator *investigator, Shape before, const Shape *after,
                            Error *err)
{
    for (size_t i = 0; i < investigator->precedent_count; i++) {
        Precedent *precedent = &investigator->precedents[i];
        if (shape_covers(&precedent->before, &before) && shape_covers(&precedent->after, after)) {
            precedent->shrinks++;
            return STATUS_OK;
        }
    }
    Precedent *precedents = arena_grow(&investigator->arena, investigator->precedents,
                                       investigator->precedent_count, sizeof *precedents);
    if (!precedents) {
        return error_no_memory(err);
    }
    investigator->precedents = precedents;
    precedents[investigator->precedent_count++] = (Precedent){before, *after, 1};
    return STATUS_OK;
}

static bool has_time_to_spare(const Tester *tester)
{
    uint64_t price = tester->target->profile ? QUERIES_PER_FOREIGN_RUN : QUERIES_PER_RUN;
    return tester->runs * price < tester->desk->counts.queries;
}

/* Findings. */

static void name_case(const Investigator *investigator, uint64_t number, Finding *finding)
{
    const FuzzPlan *plan = investigator->plan;
    finding->number = number;
    finding->hits = 1;
    for (uint32_t i = 0; i < plan->jobs; i++) {
        finding->queries += investigator->tester->board->desks[i].queries;
    }
    if (plan->case_file) {
        buffer_puts(&finding->fields[FIELD_FILE], plan->case_file);
        return;
    }
    char space[SEED_TOKEN_SIZE];
    SeedToken token = *investigator->token;
    token.number = number;
    buffer_append(&finding->fields[FIELD_TOKEN], seed_token_print(&token, space));
    buffer_printf(&finding->fields[FIELD_REPLAY], "%s replay %s%s", plan->program,
                  finding_text(finding, FIELD_TOKEN), plan->replay_flags);
}

static Status make_finding(Investigator *investigator, Failure *failure, Finding *finding,
                           Error *err)
{
    Tester *tester = investigator->tester;
    const Failure before = *failure;
    bool generated = !investigator->plan->case_file;
    if (generated) {
        TRY(diagnose_shrink(tester, failure, investigator->plan->pinned, &investigator->shrunk,
                            err));
    }
    uint64_t blame;
    TRY(diagnose_blame(tester, failure, &before, &blame, err));
    blame_print(&finding->fields[FIELD_BLAME], tester->target, blame);
    Shape shape = shape_of(&failure->c, &failure->verdict, blame);
    Shape sign = shape_of(&before.c, &before.verdict, blame);
    /* A sign without marks would pass any failure of its kind off as this one. */
    sign.marks = sign.marks & shape.marks ? sign.marks & shape.marks : shape.marks;
    finding->shape = blame != 0 && !tester->target->profile ? shape_broadened(shape) : shape;
    shape_print(&finding->fields[FIELD_CAUSE], &finding->shape,
                buffer_text(&finding->fields[FIELD_BLAME]));
    finding->fingerprint = case_fingerprint(&failure->c);
    finding->shrinks = 1;

    TRY(need_oracle(investigator, err));
    TRY(describe_case(tester, investigator->oracle, failure, true, finding, err));
    TRY(apply_mutes(investigator, finding, err));
    TRY(set_precedent(investigator, sign, &finding->shape, err));
    /* The campaign would stop it too, but not before it had begun on another failure. */
    if (investigator->plan->max_findings == 1 && finding->shape.mute == 0) {
        board_stop(tester->board, STOP_AFTER_CASE);
    }
    return news_send(investigator->news, NEWS_FINDING, finding, err);
}

Status investigate(Investigator *investigator, uint64_t number, const Failure *failure, Error *err)
{
    Tester *tester = investigator->tester;
    Failure narrowed = *failure;
    const Precedent *precedent = NULL;
    arena_reset(&investigator->scratch);
    if (!investigator->plan->case_file) {
        if (failure->verdict.kind < VERDICT_REFUSED) {
            TRY(diagnose_narrow(tester, &narrowed, &investigator->scratch, err));
        }
        if (!has_time_to_spare(tester) || failure->verdict.kind >= VERDICT_REFUSED) {
            TRY(find_precedent(investigator, &narrowed, &precedent, err));
        }
    }
    if (precedent) {
        return news_send(investigator->news, NEWS_HIT, &(Finding){.shape = precedent->after}, err);
    }
    Finding finding = {0};
    name_case(investigator, number, &finding);
    Status status = make_finding(investigator, &narrowed, &finding, err);
    finding_release(&finding);
    return status;
}

Status investigator_show(Investigator *investigator, uint64_t number, uint64_t fingerprint,
                         const Failure *outcome, Error *err)
{
    TRY(need_oracle(investigator, err));
    Finding shown = {.fingerprint = fingerprint};
    name_case(investigator, number, &shown);
    Status status =
        describe_case(investigator->tester, investigator->oracle, outcome, false, &shown, err);
    if (status == STATUS_OK) {
        status = news_send(investigator->news, NEWS_REPLAYED, &shown, err);
    }
    finding_release(&shown);
    return status;
}

void investigator_release(Investigator *investigator)
{
    mutes_release(&investigator->mutes);
    oracle_close(investigator->oracle);
    owned_case_release(&investigator->shrunk);
    arena_release(&investigator->scratch);
    arena_release(&investigator->arena);
}
