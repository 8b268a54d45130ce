/* The physics scene when ODE runs out of memory. This file stands in for two of its functions. */
#include "physics/island.h"
#include "scenario/examples/support.h"

#include <ode/ode.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static bool thread_data_fits;

int dAllocateODEDataForThread(unsigned int uiAllocateFlags)
{
    (void)uiAllocateFlags;
    return thread_data_fits;
}

int dWorldQuickStep(dWorldID w, dReal stepsize)
{
    (void)w, (void)stepsize;
    return 0;
}

static void no_world_is_made_without_odes_data_for_the_thread(void **state)
{
    (void)state;
    thread_data_fits = false;
    assert_null(dynamics_create());
}

static void a_step_that_fails_ends_the_program_and_says_why(void **state)
{
    (void)state;
    thread_data_fits = true;
    dynamics *world = dynamics_create();
    assert_non_null(world);
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    fflush(NULL);
    const pid_t child = fork();
    if (child == 0) {
        dup2(ends[1], STDERR_FILENO);
        dynamics_solve(world, NULL, 0, 1, 1.0F / 60);
        _exit(EXIT_SUCCESS);
    }
    close(ends[1]);
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFEXITED(status) && WEXITSTATUS(status) == EXIT_FAILURE);
    char said[64] = "";
    assert_true(read(ends[0], said, sizeof said - 1) > 0);
    assert_non_null(strstr(said, "ODE could not step"));
    close(ends[0]);
    dynamics_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_world_is_made_without_odes_data_for_the_thread),
        cmocka_unit_test(a_step_that_fails_ends_the_program_and_says_why),
    };
    return cmocka_run_group_tests_name("island", tests, NULL, NULL) != 0;
}
