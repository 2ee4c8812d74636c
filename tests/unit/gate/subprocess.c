#include "harness/gate/subprocess.h"

#include <criterion/criterion.h>
#include <signal.h>

Test(subprocess, an_endless_loop_is_stopped_by_its_cpu_time)
{
    Finished finished = {0};
    Error err;
    const char *const *endless = ARGUMENTS("sh", "-c", "ulimit -c 0; while :; do :; done");
    cr_assert_eq(subprocess_run_for(endless, 1, &finished, &err), STATUS_OK);
    cr_assert_eq(finished.exit_code, 128 + SIGXCPU);
    finished_release(&finished);
}
