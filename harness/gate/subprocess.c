#include "harness/gate/subprocess.h"

#include "engine/base/utf8.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { EXIT_NOT_STARTED = 127, COMPLAINT_BYTES = 300 };

static const char *const redirecting_variables[] = {
    "GIT_DIR",        "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY",
    "GIT_COMMON_DIR", "MAKEFLAGS",     "MFLAGS",         "MAKELEVEL",
};

static _Noreturn void become(const char *const *arguments, uint32_t cpu_seconds, int out,
                             int errors)
{
    for (size_t i = 0; i < COUNT_OF(redirecting_variables); i++) {
        (void)unsetenv(redirecting_variables[i]);
    }
    (void)prctl(PR_SET_PDEATHSIG, SIGTERM);
    struct rlimit limit;
    if (cpu_seconds > 0 && getrlimit(RLIMIT_CPU, &limit) == 0 && cpu_seconds < limit.rlim_cur) {
        limit.rlim_cur = cpu_seconds;
        (void)setrlimit(RLIMIT_CPU, &limit);
    }
    int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
    if (nothing >= 0 && dup2(nothing, STDIN_FILENO) >= 0 && dup2(out, STDOUT_FILENO) >= 0 &&
        dup2(errors, STDERR_FILENO) >= 0) {
        execvp(arguments[0], (char *const *)arguments);
    }
    dprintf(errors, "%s", strerror(errno));
    _exit(EXIT_NOT_STARTED);
}

static Status read_back(int file, Buffer *out, Error *err)
{
    buffer_clear(out);
    char chunk[4096];
    for (ssize_t length; (length = pread(file, chunk, sizeof chunk, (off_t)out->length)) > 0;) {
        buffer_append(out, (Text){chunk, (size_t)length});
        TRY(buffer_status(out, err));
    }
    return STATUS_OK;
}

static Status run_into(const char *const *arguments, uint32_t cpu_seconds, int out, int errors,
                       Finished *finished, Error *err)
{
    pid_t child = out >= 0 && errors >= 0 ? fork() : -1;
    if (child == 0) {
        become(arguments, cpu_seconds, out, errors);
    }
    int state = 0;
    while (child > 0 && waitpid(child, &state, 0) < 0) {
        child = errno == EINTR ? child : -1;
    }
    if (child < 0) {
        return error_set(err, STATUS_UNAVAILABLE, "cannot run %s: %s", arguments[0],
                         strerror(errno));
    }
    finished->exit_code = WIFEXITED(state) ? WEXITSTATUS(state) : 128 + WTERMSIG(state);
    TRY(read_back(out, &finished->out, err));
    TRY(read_back(errors, &finished->errors, err));
    if (finished->exit_code == EXIT_NOT_STARTED) {
        return error_set(err, STATUS_UNAVAILABLE, "cannot run %s: %.*s", arguments[0],
                         TEXT_ARGS(finished_complaint(finished)));
    }
    return STATUS_OK;
}

/* Files in memory, unlike pipes, cannot fill up while this process waits. */
Status subprocess_run_for(const char *const *arguments, uint32_t cpu_seconds, Finished *finished,
                          Error *err)
{
    int out = memfd_create("out", MFD_CLOEXEC);
    int errors = memfd_create("errors", MFD_CLOEXEC);
    Status status = run_into(arguments, cpu_seconds, out, errors, finished, err);
    if (out >= 0) {
        (void)close(out);
    }
    if (errors >= 0) {
        (void)close(errors);
    }
    return status;
}

Status subprocess_run(const char *const *arguments, Finished *finished, Error *err)
{
    return subprocess_run_for(arguments, 0, finished, err);
}

json_t *finished_json(const Finished *finished)
{
    json_t *json = json_loadb(buffer_text(&finished->out).bytes, finished->out.length, 0, NULL);
    if (!json_is_object(json)) {
        json_decref(json);
        return NULL;
    }
    return json;
}

Text finished_complaint(const Finished *finished)
{
    Text text = buffer_text(&finished->errors);
    while (text.length > 0 && text.bytes[text.length - 1] == '\n') {
        text.length--;
    }
    if (text.length <= COMPLAINT_BYTES) {
        return text;
    }
    size_t start = text.length - COMPLAINT_BYTES;
    const char *newline = memchr(text.bytes + start, '\n', COMPLAINT_BYTES);
    start = newline ? (size_t)(newline + 1 - text.bytes) : utf8_next(text, start);
    return text_slice(text, start, text.length - start);
}

void finished_release(Finished *finished)
{
    buffer_release(&finished->out);
    buffer_release(&finished->errors);
}
