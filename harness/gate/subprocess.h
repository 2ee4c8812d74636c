/* Running git, make and other Kleene commands to their end. No shell is involved. */
#ifndef KLEENE_HARNESS_GATE_SUBPROCESS_H
#define KLEENE_HARNESS_GATE_SUBPROCESS_H

#include "engine/base/buffer.h"

#include <jansson.h>

/* Zero it before first use. Running into it again reuses its memory. */
typedef struct {
    int exit_code; /* 128 plus the signal, if one ended it. */
    Buffer out;
    Buffer errors;
} Finished;

#define ARGUMENTS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* `arguments` ends with NULL, and the first is looked for on PATH. The program gets no input, and
 * none of the variables through which a git hook or an outer make would redirect it. It is asked
 * to stop if this process dies. Fails only if it cannot be started. */
Status subprocess_run(const char *const *arguments, Finished *finished, Error *err);

/* The same, but SIGXCPU ends it after that much CPU time, which a busy machine does not use up. */
Status subprocess_run_for(const char *const *arguments, uint32_t cpu_seconds, Finished *finished,
                          Error *err);

/* Standard output as a JSON object, which the caller frees; NULL if it is not one. */
json_t *finished_json(const Finished *finished);

/* The last lines of standard error, short enough for an Error. Borrowed. */
Text finished_complaint(const Finished *finished);

void finished_release(Finished *finished);

#endif
