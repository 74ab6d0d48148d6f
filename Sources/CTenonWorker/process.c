// SwiftPM gives an app none of its dependencies' executables, so the worker is the app itself, run again under
// another name and taken over by a constructor before `main` or any thread starts.

#define _GNU_SOURCE

#include "tenon_worker.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

static const char worker_name[] = "tenon-worker";

// Defined in Swift, by TenonPlugins.
extern void tenon_worker_main(void);

// A descriptor that the app opened without O_CLOEXEC would be a way round the sandbox.
static void close_inherited_descriptors(void) {
    if (syscall(SYS_close_range, TENON_WORKER_CHANNEL + 1, ~0U, 0) == 0)
        return;
    for (int descriptor = getdtablesize() - 1; descriptor > TENON_WORKER_CHANNEL; descriptor--)
        close(descriptor);
}

static void die_with_host(void) {
    struct ucred host;
    socklen_t size = sizeof host;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    // The host may have died before the line above took effect.
    if (getsockopt(TENON_WORKER_CHANNEL, SOL_SOCKET, SO_PEERCRED, &host, &size) != 0 || host.pid != getppid())
        _exit(EXIT_FAILURE);
}

__attribute__((constructor)) static void become_worker(int count, char **arguments) {
    if (count < 1 || strcmp(arguments[0], worker_name) != 0)
        return;
    die_with_host();
    close_inherited_descriptors();
    fcntl(TENON_WORKER_CHANNEL, F_SETFD, FD_CLOEXEC);
    prctl(PR_SET_NAME, worker_name);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    setvbuf(stdout, NULL, _IOLBF, 0);
    tenon_worker_main();
    _exit(EXIT_SUCCESS);
}

int tenon_worker_spawn(const char *label, char *const *environment, int channel, int output, pid_t *pid) {
    // If the app has closed its standard streams, the channel may have a number that is about to be overwritten.
    int high_channel = fcntl(channel, F_DUPFD_CLOEXEC, TENON_WORKER_CHANNEL + 1);
    if (high_channel < 0)
        return errno;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
    posix_spawn_file_actions_adddup2(&actions, high_channel, TENON_WORKER_CHANNEL);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);

    // A session of its own keeps the terminal, and so Ctrl-C, away from the worker.
    sigset_t none, all;
    sigemptyset(&none);
    sigfillset(&all);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

    char *const arguments[] = {(char *)worker_name, (char *)label, NULL};
    int error = posix_spawn(pid, "/proc/self/exe", &actions, &attributes, arguments, environment);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    close(high_channel);
    return error;
}

int tenon_socket_pair(int *first, int *second) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return errno;
    *first = ends[0];
    *second = ends[1];
    return 0;
}

const char *tenon_swift_runtime_path(void) {
    Dl_info info;
    return dladdr(dlsym(RTLD_DEFAULT, "swift_getTypeName"), &info) ? info.dli_fname : NULL;
}
