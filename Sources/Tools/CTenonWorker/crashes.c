// Prints where a worker crashed, for its host to turn into files and lines.

#define _GNU_SOURCE

#include "tenon_worker.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <unistd.h>

enum { MOST_FRAMES = 48, HANDLER_FRAMES = 2 };

// None of this is promised to be safe in a signal handler. The process is lost anyway, and the alarm ends a deadlock.
static void report_crash(int number) {
    alarm(2);
    void *frames[MOST_FRAMES];
    int count = backtrace(frames, MOST_FRAMES);
    for (int index = HANDLER_FRAMES; index < count; index++) {
        Dl_info info;
        if (!dladdr(frames[index], &info))
            continue;
        // A caller's frame holds the address after its call, which may belong to the next line.
        uintptr_t offset = (uintptr_t)frames[index] - (uintptr_t)info.dli_fbase - (index > HANDLER_FRAMES);
        char line[4200];
        int length = snprintf(line, sizeof line, "\n" TENON_FRAME_PREFIX "%lx %.4096s\n", offset, info.dli_fname);
        (void)!write(STDERR_FILENO, line, (size_t)length);
    }
    raise(number);
}

void tenon_crashes_report(void) {
    // The first backtrace loads the unwinder, which is better not left to the crash.
    void *frame;
    backtrace(&frame, 1);
    struct sigaction action = {.sa_handler = report_crash, .sa_flags = SA_RESETHAND | SA_NODEFER | SA_ONSTACK};
    static const int crashes[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP};
    for (size_t index = 0; index < sizeof crashes / sizeof *crashes; index++)
        sigaction(crashes[index], &action, NULL);
}
