#define _GNU_SOURCE

#include "tenon_spawn.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

// Asks for SIGKILL to this process group when the other end of the pipe closes. Unlike PR_SET_PDEATHSIG, that reaches
// grandchildren too, and does not depend on the thread that started the child.
static bool arm(int end) {
    return fcntl(end, F_SETOWN, -getpid()) == 0 && fcntl(end, F_SETSIG, SIGKILL) == 0 &&
           fcntl(end, F_SETFL, O_ASYNC) == 0;
}

// Numbers the streams from 0, and closes every other descriptor.
static bool keep_only(const int *streams, int count) {
    // A stream may have a number that is about to be overwritten, so all move out of the way first.
    int moved[count];
    for (int index = 0; index < count; index++)
        if ((moved[index] = fcntl(streams[index], F_DUPFD, count)) < 0)
            return false;
    for (int index = 0; index < count; index++)
        if (dup2(moved[index], index) < 0)
            return false;
    if (syscall(SYS_close_range, count, ~0U, 0) != 0)
        for (int descriptor = getdtablesize() - 1; descriptor >= count; descriptor--)
            close(descriptor);
    return true;
}

static void reset_signals(void) {
    for (int number = 1; number < NSIG; number++)
        signal(number, SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
}

int tenon_spawn(const char *path, char *const *arguments, char *const *environment, const char *directory,
                const int *streams, int stream_count, pid_t *pid, int *lifeline) {
    if (pipe2(lifeline, O_CLOEXEC) != 0)
        return errno;

    // The child shares this memory until `execve`, so none of the host's signal handlers may run in it.
    sigset_t all, previous;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &previous);
    volatile int failure = 0;
    pid_t child = vfork();
    if (child == 0) {
        // A session of its own keeps the terminal away, and with it a Ctrl-C that is meant to cancel only a turn.
        if (setsid() >= 0 && arm(lifeline[0]) && arm(lifeline[1]) && (!directory || chdir(directory) == 0) &&
            keep_only(streams, stream_count)) {
            reset_signals();
            execve(path, arguments, environment);
        }
        failure = errno;
        _exit(127);
    }
    if (child < 0)
        failure = errno;
    pthread_sigmask(SIG_SETMASK, &previous, NULL);

    if (failure != 0) {
        close(lifeline[0]);
        close(lifeline[1]);
        if (child > 0)
            waitpid(child, NULL, 0);
    }
    *pid = child;
    return failure;
}

int tenon_pipe(int *ends) {
    return pipe2(ends, O_CLOEXEC) == 0 ? 0 : errno;
}

int tenon_memory_file(void) {
    return memfd_create("tenon", MFD_CLOEXEC);
}

int tenon_exchange(const char *first, const char *second) {
    return renameat2(AT_FDCWD, first, AT_FDCWD, second, RENAME_EXCHANGE) == 0 ? 0 : errno;
}
