// Seccomp filters that list what a worker may do. What is missing matters most: starting programs and processes,
// signalling or tracing others, local sockets, io_uring, and changing a file's mode, owner or times.

#define _GNU_SOURCE

#include "tenon_worker.h"
#include "traps.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <seccomp.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/random.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define ALLOW SCMP_ACT_ALLOW
#define TRAP SCMP_ACT_TRAP
#define REFUSE SCMP_ACT_ERRNO

// clang-format off
static const int harmless_calls[] = {
    // Descriptors that are already open.
    SYS_futex, SYS_read, SYS_write, SYS_recvfrom, SYS_sendto, SYS_readv, SYS_writev, SYS_pread64, SYS_pwrite64,
    SYS_preadv, SYS_pwritev, SYS_lseek, SYS_close, SYS_dup, SYS_dup3, SYS_pipe2, SYS_fstat, SYS_fstatfs, SYS_getdents64,
    SYS_fsync, SYS_fdatasync, SYS_ftruncate, SYS_fadvise64, SYS_sendfile, SYS_copy_file_range, SYS_recvmsg,
    SYS_sendmsg, SYS_recvmmsg, SYS_sendmmsg, SYS_shutdown, SYS_getsockopt, SYS_setsockopt, SYS_getsockname,
    SYS_getpeername,
    // Paths, which Landlock judges or which only yield metadata.
    SYS_newfstatat, SYS_statx, SYS_statfs, SYS_faccessat, SYS_faccessat2, SYS_readlinkat, SYS_getcwd, SYS_chdir,
    SYS_fchdir, SYS_umask, SYS_mkdirat, SYS_unlinkat, SYS_renameat, SYS_renameat2, SYS_linkat,
    // Memory.
    SYS_brk, SYS_mmap, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_msync, SYS_mincore, SYS_membarrier,
    // Threads, signals and time.
    SYS_exit, SYS_exit_group, SYS_set_robust_list, SYS_set_tid_address, SYS_rseq, SYS_sched_yield,
    SYS_sched_getaffinity, SYS_sched_getparam, SYS_sched_getscheduler, SYS_sched_get_priority_min,
    SYS_sched_get_priority_max, SYS_rt_sigreturn, SYS_rt_sigsuspend,
    SYS_rt_sigtimedwait, SYS_rt_sigpending, SYS_sigaltstack, SYS_restart_syscall, SYS_nanosleep, SYS_clock_nanosleep,
    SYS_clock_gettime, SYS_clock_getres, SYS_gettimeofday, SYS_times, SYS_setitimer, SYS_getitimer,
    // Waiting for events.
    SYS_ppoll, SYS_pselect6, SYS_epoll_create1, SYS_epoll_ctl, SYS_epoll_pwait, SYS_eventfd2, SYS_signalfd4,
    SYS_timerfd_create, SYS_timerfd_settime, SYS_timerfd_gettime,
    // Facts about the process and the machine.
    SYS_getpid, SYS_gettid, SYS_getppid, SYS_getuid, SYS_geteuid, SYS_getgid, SYS_getegid, SYS_getresuid,
    SYS_getresgid, SYS_getgroups, SYS_getrusage, SYS_getpriority, SYS_getrandom, SYS_getcpu, SYS_uname, SYS_sysinfo,
#if defined(__x86_64__)
    // Older spellings of the above.
    SYS_stat, SYS_lstat, SYS_access, SYS_readlink, SYS_mkdir, SYS_rmdir, SYS_unlink, SYS_rename, SYS_link, SYS_dup2,
    SYS_pipe, SYS_poll, SYS_select, SYS_epoll_create, SYS_epoll_wait, SYS_time, SYS_pause, SYS_alarm, SYS_arch_prctl,
#endif
};
static const int network_calls[] = {SYS_connect, SYS_bind, SYS_listen, SYS_accept, SYS_accept4};
static const uint32_t harmless_controls[] = {FIONREAD, FIONBIO, FIOCLEX, FIONCLEX};
static const uint32_t harmless_process_options[] = {PR_SET_NAME, PR_GET_NAME};
// clang-format on

typedef struct {
    bool network, writes, audit;
    /// What an `execve` must hold in its three unused arguments, or NULL in a worker, which starts no program.
    const scmp_datum_t *key;
} policy;

typedef struct {
    scmp_filter_ctx context;
    /// The first errno that a rule gave.
    int error;
} filter;

// libseccomp keeps no order among rules, so those of one call must not overlap unless their verdicts agree.
static void add(filter *filter, int call, uint32_t verdict, const struct scmp_arg_cmp *conditions, unsigned count) {
    if (filter->error == 0)
        filter->error = -seccomp_rule_add_array(filter->context, verdict, call, count, conditions);
}

static void rule(filter *filter, int call, uint32_t verdict) {
    add(filter, call, verdict, NULL, 0);
}

#define RULE_IF(filter, call, verdict, ...)                                                                            \
    add(filter, call, verdict, (struct scmp_arg_cmp[]){__VA_ARGS__}, COUNT(((struct scmp_arg_cmp[]){__VA_ARGS__})))

static struct scmp_arg_cmp masked(unsigned argument, uint32_t mask, uint32_t value) {
    return SCMP_CMP(argument, SCMP_CMP_MASKED_EQ, mask, value);
}

// The kernel ignores the upper half of an `int` argument, so a rule must too.
static struct scmp_arg_cmp is(unsigned argument, uint32_t value) {
    return masked(argument, UINT32_MAX, value);
}

static struct scmp_arg_cmp is_not_repeated(void) {
    return SCMP_A4(SCMP_CMP_NE, TENON_REPEATED_CALL);
}

// Hands a call to traps.c, and lets it through when that repeats it.
static void trap_once(filter *filter, int call) {
    RULE_IF(filter, call, TRAP, is_not_repeated());
    RULE_IF(filter, call, ALLOW, SCMP_A4(SCMP_CMP_EQ, TENON_REPEATED_CALL));
}

static void add_file_rules(filter *filter, const policy *policy) {
    if (policy->audit)
        trap_once(filter, SYS_openat);
    else
        rule(filter, SYS_openat, ALLOW);
#if defined(__x86_64__)
    // Programs that are linked with musl use the older call.
    rule(filter, SYS_open, ALLOW);
#endif
    if (policy->writes)
        rule(filter, SYS_fallocate, ALLOW);
    // Landlock judges neither of these, and both work on a file that is only open for reading; see traps.c.
    rule(filter, SYS_fchmod, policy->key ? REFUSE(EPERM) : TRAP);
    rule(filter, SYS_flock, policy->key ? REFUSE(ENOLCK) : TRAP);
    rule(filter, SYS_fcntl, ALLOW);
    for (size_t i = 0; i < COUNT(harmless_controls); i++)
        RULE_IF(filter, SYS_ioctl, ALLOW, SCMP_A1(SCMP_CMP_EQ, harmless_controls[i]));
    // What libraries probe for lies on either side of those, and they expect this answer.
    RULE_IF(filter, SYS_ioctl, REFUSE(ENOTTY), SCMP_A1(SCMP_CMP_LT, FIONREAD));
    RULE_IF(filter, SYS_ioctl, REFUSE(ENOTTY), SCMP_A1(SCMP_CMP_GT, FIOCLEX));
}

static void add_process_rules(filter *filter, const policy *policy) {
    uint32_t start = policy->audit ? TRAP : REFUSE(EPERM);
    RULE_IF(filter, SYS_clone, ALLOW, masked(0, CLONE_THREAD, CLONE_THREAD));
    RULE_IF(filter, SYS_clone, start, masked(0, CLONE_THREAD, 0));
#if defined(__x86_64__)
    rule(filter, SYS_vfork, start);
    rule(filter, SYS_fork, start);
#endif
    if (policy->key) {
        RULE_IF(filter, SYS_execve, ALLOW, SCMP_A3(SCMP_CMP_EQ, policy->key[0]), SCMP_A4(SCMP_CMP_EQ, policy->key[1]),
                SCMP_A5(SCMP_CMP_EQ, policy->key[2]));
        RULE_IF(filter, SYS_execve, start, SCMP_A3(SCMP_CMP_NE, policy->key[0]));
    } else {
        rule(filter, SYS_execve, start);
    }
    RULE_IF(filter, SYS_kill, ALLOW, is(0, (uint32_t)getpid()));
    RULE_IF(filter, SYS_tgkill, ALLOW, is(0, (uint32_t)getpid()));
    RULE_IF(filter, SYS_prlimit64, ALLOW, is(0, 0));
    for (size_t i = 0; i < COUNT(harmless_process_options); i++)
        RULE_IF(filter, SYS_prctl, ALLOW, is(0, harmless_process_options[i]));
}

static void add_network_rules(filter *filter, const policy *policy) {
    for (unsigned family = 0; family <= AF_INET6; family++) {
        uint32_t internet = policy->network ? ALLOW : policy->audit ? TRAP : REFUSE(EACCES);
        RULE_IF(filter, SYS_socket, family == AF_INET || family == AF_INET6 ? internet : REFUSE(EACCES),
                SCMP_A0(SCMP_CMP_EQ, family));
    }
    RULE_IF(filter, SYS_socket, REFUSE(EACCES), SCMP_A0(SCMP_CMP_GT, AF_INET6));
    // A pair of datagram sockets could still send to any local address.
    RULE_IF(filter, SYS_socketpair, ALLOW, masked(1, ~(uint32_t)(SOCK_CLOEXEC | SOCK_NONBLOCK), SOCK_STREAM));
    for (size_t i = 0; policy->network && i < COUNT(network_calls); i++)
        rule(filter, network_calls[i], ALLOW);
}

// A trap needs SIGSYS, so no thread may block it or take over its handler; see traps.c. A program keeps no handler of
// ours, and so has no traps.
static void add_signal_rules(filter *filter, const policy *policy) {
    static const int calls[] = {SYS_rt_sigaction, SYS_rt_sigprocmask};
    for (size_t i = 0; i < COUNT(calls); i++) {
        if (policy->key)
            rule(filter, calls[i], ALLOW);
        else
            trap_once(filter, calls[i]);
    }
}

static void add_allowed_calls(filter *filter, const policy *policy) {
    for (size_t i = 0; i < COUNT(harmless_calls); i++)
        rule(filter, harmless_calls[i], ALLOW);
    add_signal_rules(filter, policy);
    add_file_rules(filter, policy);
    add_process_rules(filter, policy);
    add_network_rules(filter, policy);
}

// Before version 3, Landlock lets O_TRUNC empty a file that is not opened for writing.
static void refuse_unjudged_opening(filter *filter, int call, unsigned flags) {
    RULE_IF(filter, call, REFUSE(EACCES), masked(flags, O_ACCMODE | O_TRUNC, O_RDONLY | O_TRUNC));
    RULE_IF(filter, call, REFUSE(EACCES), masked(flags, O_ACCMODE, O_ACCMODE));
}

// The few uses of allowed calls that must not go through.
static void add_exceptions(filter *filter, const policy *policy) {
    refuse_unjudged_opening(filter, SYS_openat, 2);
#if defined(__x86_64__)
    refuse_unjudged_opening(filter, SYS_open, 1);
#endif
    // These are the flags with which libdispatch reads a thread's status; see traps.c.
    if (!policy->key)
        RULE_IF(filter, SYS_openat, TRAP, is(2, O_RDONLY | O_NONBLOCK), is_not_repeated());
    // A descriptor's owner receives signals, so naming one would reach other processes.
    RULE_IF(filter, SYS_fcntl, REFUSE(EPERM), is(1, F_SETOWN));
    RULE_IF(filter, SYS_fcntl, REFUSE(EPERM), is(1, F_SETOWN_EX));
}

static int load(uint32_t otherwise, void (*add_rules)(filter *, const policy *), const policy *policy) {
    filter filter = {seccomp_init(otherwise), 0};
    if (!filter.context)
        return ENOMEM;
    seccomp_attr_set(filter.context, SCMP_FLTATR_API_SYSRAWRC, 1);
    filter.error = -seccomp_attr_set(filter.context, SCMP_FLTATR_ACT_BADARCH, SCMP_ACT_KILL_PROCESS);
    add_rules(&filter, policy);
    int error = filter.error != 0 ? filter.error : -seccomp_load(filter.context);
    seccomp_release(filter.context);
    return error;
}

// The kernel runs both filters and takes the stricter verdict. Libraries answer ENOSYS by falling back to an older
// call, such as from clone3 to clone.
static int restrict_calls(policy policy) {
    int error = load(ALLOW, add_exceptions, &policy);
    return error != 0 ? error : load(REFUSE(ENOSYS), add_allowed_calls, &policy);
}

int tenon_system_calls_restrict(bool network, bool writes, bool audit) {
    return tenon_traps_install(audit) == 0 ? restrict_calls((policy){network, writes, audit, NULL}) : errno;
}

// The key goes with this process's memory, so the program cannot use it again.
int tenon_become_program(const char *path, char *const *arguments, char *const *environment, bool network,
                         bool writes) {
    scmp_datum_t key[3];
    if (getrandom(key, sizeof key, 0) != sizeof key)
        return errno;
    int error = restrict_calls((policy){network, writes, false, key});
    if (error != 0)
        return error;
    syscall(SYS_execve, path, arguments, environment, (long)key[0], (long)key[1], (long)key[2]);
    return errno;
}
