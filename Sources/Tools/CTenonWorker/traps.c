// Finishes the system calls that the filter hands back to the worker. Everything here runs in a signal handler.

#define _GNU_SOURCE

#include "traps.h"
#include "tenon_worker.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdint.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <ucontext.h>
#include <unistd.h>

#if defined(__x86_64__)
static const int argument_registers[] = {REG_RDI, REG_RSI, REG_RDX, REG_R10};
#define ARGUMENT(context, index) ((long)(context)->uc_mcontext.gregs[argument_registers[index]])
#define RESULT(context) (context)->uc_mcontext.gregs[REG_RAX]
#elif defined(__aarch64__)
#define ARGUMENT(context, index) ((long)(context)->uc_mcontext.regs[index])
#define RESULT(context) (context)->uc_mcontext.regs[0]
#endif

static bool is_auditing;

static void report_denial(const char *action, const char *subject) {
    struct iovec parts[] = {
        {"\n" TENON_DENIAL_PREFIX, sizeof TENON_DENIAL_PREFIX},
        {(char *)action, strlen(action)},
        {(char *)subject, strlen(subject)},
        {"\n", 1},
    };
    if (is_auditing)
        (void)!writev(STDERR_FILENO, parts, sizeof parts / sizeof *parts);
}

// libdispatch watches its threads through /proc/TID/stat, and aborts if it cannot. Allowing all of /proc would expose
// other processes, so the path is changed to the same file under /proc/self.
static const char *redirect_thread_status(const char *path, char buffer[static 64]) {
    static const char proc[] = "/proc/";
    if (strncmp(path, proc, strlen(proc)) != 0)
        return path;
    const char *thread = path + strlen(proc);
    size_t digits = strspn(thread, "0123456789");
    if (digits == 0 || digits > 10 || strcmp(thread + digits, "/stat") != 0)
        return path;
    return strcat(strcpy(buffer, "/proc/self/task/"), thread);
}

static long repeat_open(const ucontext_t *context) {
    char buffer[64];
    const char *path = (const char *)ARGUMENT(context, 1);
    if (!path)
        return -EFAULT;
    long flags = ARGUMENT(context, 2);
    long result = syscall(SYS_openat, ARGUMENT(context, 0), redirect_thread_status(path, buffer), flags,
                          ARGUMENT(context, 3), (long)TENON_REPEATED_CALL);
    if (result >= 0)
        return result;
    result = -errno;
    if (result == -EACCES)
        report_denial((flags & O_ACCMODE) == O_RDONLY ? "read " : "write ", path);
    return result;
}

// Libraries often set the mode that a new file already has, which changes nothing and so succeeds.
static long confirm_mode(int descriptor, mode_t mode) {
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return -errno;
    return (status.st_mode & 07777) == (mode & 07777) ? 0 : -EPERM;
}

// Takes an open file description lock instead, which the kernel makes exclusive only on a file that is open for
// writing.
static long lock_description(int descriptor, int operation) {
    struct flock lock = {.l_type = operation & LOCK_UN ? F_UNLCK : operation & LOCK_EX ? F_WRLCK : F_RDLCK};
    return fcntl(descriptor, operation & LOCK_NB ? F_OFD_SETLK : F_OFD_SETLKW, &lock) == 0 ? 0 : -errno;
}

// The kernel's own form of a signal set and of an action, which are smaller than the C library's.
typedef uint64_t signal_set;
typedef struct {
    void *handler;
    unsigned long flags;
    void *restorer;
    signal_set mask;
} signal_action;

static const signal_set trap_signal = 1ULL << (SIGSYS - 1);

// The mask is restored from the context when this handler returns, so that is where it is changed.
static long change_mask(ucontext_t *context) {
    const signal_set *given = (const signal_set *)ARGUMENT(context, 1);
    signal_set *previous = (signal_set *)ARGUMENT(context, 2), before, after;
    long how = (int)ARGUMENT(context, 0);
    if (given && how != SIG_BLOCK && how != SIG_UNBLOCK && how != SIG_SETMASK)
        return -EINVAL;
    memcpy(&before, &context->uc_sigmask, sizeof before);
    after = !given ? before : how == SIG_BLOCK ? before | *given : how == SIG_UNBLOCK ? before & ~*given : *given;
    after &= ~trap_signal;
    memcpy(&context->uc_sigmask, &after, sizeof after);
    if (previous)
        *previous = before;
    return 0;
}

static long change_action(const ucontext_t *context) {
    const signal_action *given = (const signal_action *)ARGUMENT(context, 1);
    signal_action action = given ? *given : (signal_action){0};
    action.mask &= ~trap_signal;
    bool changes = given && (int)ARGUMENT(context, 0) != SIGSYS;
    long result = syscall(SYS_rt_sigaction, ARGUMENT(context, 0), changes ? &action : NULL, ARGUMENT(context, 2),
                          ARGUMENT(context, 3), (long)TENON_REPEATED_CALL);
    return result == 0 ? 0 : -errno;
}

static void handle_trap(int signal, siginfo_t *info, void *raw_context) {
    (void)signal;
    ucontext_t *context = raw_context;
    int saved_errno = errno;
    if (info->si_syscall == SYS_openat) {
        RESULT(context) = repeat_open(context);
    } else if (info->si_syscall == SYS_fchmod) {
        RESULT(context) = confirm_mode((int)ARGUMENT(context, 0), (mode_t)ARGUMENT(context, 1));
    } else if (info->si_syscall == SYS_flock) {
        RESULT(context) = lock_description((int)ARGUMENT(context, 0), (int)ARGUMENT(context, 1));
    } else if (info->si_syscall == SYS_rt_sigprocmask) {
        RESULT(context) = change_mask(context);
    } else if (info->si_syscall == SYS_rt_sigaction) {
        RESULT(context) = change_action(context);
    } else if (info->si_syscall == SYS_socket) {
        report_denial("network", "");
        RESULT(context) = -EACCES;
    } else {
        report_denial("process", "");
        RESULT(context) = -EPERM;
    }
    errno = saved_errno;
}

int tenon_traps_install(bool audit) {
    is_auditing = audit;
    struct sigaction action = {.sa_sigaction = handle_trap, .sa_flags = SA_SIGINFO | SA_NODEFER | SA_ONSTACK};
    return sigaction(SIGSYS, &action, NULL);
}
