// SwiftPM gives an app none of its dependencies' executables, so the worker is the app itself, run again under
// another name and taken over by a constructor before `main` or any thread starts.

#define _GNU_SOURCE

#include "tenon_worker.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

// Defined in Swift, by TenonPlugins.
extern void tenon_worker_main(void);

__attribute__((constructor)) static void become_worker(int count, char **arguments) {
    if (count < 1 || strcmp(arguments[0], TENON_WORKER_NAME) != 0)
        return;
    fcntl(TENON_WORKER_CHANNEL, F_SETFD, FD_CLOEXEC);
    prctl(PR_SET_NAME, TENON_WORKER_NAME);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    setvbuf(stdout, NULL, _IOLBF, 0);
    tenon_crashes_report();
    tenon_worker_main();
    _exit(EXIT_SUCCESS);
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
