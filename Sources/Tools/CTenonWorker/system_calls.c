// A seccomp filter that lists what a worker may do. What is missing matters most: starting programs and processes,
// signalling or tracing others, local sockets, io_uring, and changing a file's mode, owner or times.

#define _GNU_SOURCE

#include "tenon_worker.h"
#include "traps.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/random.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#if defined(__x86_64__)
#define ARCHITECTURE AUDIT_ARCH_X86_64
#elif defined(__aarch64__)
#define ARCHITECTURE AUDIT_ARCH_AARCH64
#else
#error "The sandbox supports x86-64 and arm64."
#endif

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define ALLOW SECCOMP_RET_ALLOW
#define TRAP SECCOMP_RET_TRAP
#define REFUSE(error) (SECCOMP_RET_ERRNO | (error))

// clang-format off
static const int harmless_calls[] = {
    // Descriptors that are already open. The busiest calls come first.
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
    struct sock_filter steps[768];
    unsigned short count;
} filter;

static void add(filter *filter, struct sock_filter step) {
    if (filter->count == COUNT(filter->steps))
        abort();
    filter->steps[filter->count++] = step;
}

static void load(filter *filter, size_t offset) {
    add(filter, (struct sock_filter)BPF_STMT(BPF_LD | BPF_W | BPF_ABS, (uint32_t)offset));
}

static void skip_unless_equal(filter *filter, uint32_t value, uint8_t steps) {
    add(filter, (struct sock_filter)BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, value, 0, steps));
}

static void decide(filter *filter, uint32_t verdict) {
    add(filter, (struct sock_filter)BPF_STMT(BPF_RET | BPF_K, verdict));
}

// Rules are tried in order, and each starts and ends with the call's number in the accumulator.
static void rule(filter *filter, int call, uint32_t verdict) {
    skip_unless_equal(filter, (uint32_t)call, 1);
    decide(filter, verdict);
}

// Applies when the low 32 bits of an argument, masked, equal `value`.
static void rule_if(filter *filter, int call, int argument, uint32_t mask, uint32_t value, uint32_t verdict) {
    skip_unless_equal(filter, (uint32_t)call, 5);
    load(filter, offsetof(struct seccomp_data, args) + (size_t)argument * sizeof(uint64_t));
    add(filter, (struct sock_filter)BPF_STMT(BPF_ALU | BPF_AND | BPF_K, mask));
    skip_unless_equal(filter, value, 1);
    decide(filter, verdict);
    load(filter, offsetof(struct seccomp_data, nr));
}

static void add_file_rules(filter *filter, bool writes, bool audit, bool traps) {
    // Before version 3, Landlock lets O_TRUNC empty a file that is not opened for writing.
    rule_if(filter, SYS_openat, 2, O_ACCMODE | O_TRUNC, O_RDONLY | O_TRUNC, REFUSE(EACCES));
    rule_if(filter, SYS_openat, 2, O_ACCMODE, O_ACCMODE, REFUSE(EACCES));
    rule_if(filter, SYS_openat, 4, ~0U, TENON_REPEATED_CALL, ALLOW);
    // These are the flags with which libdispatch reads a thread's status; see traps.c.
    rule_if(filter, SYS_openat, 2, ~0U, O_RDONLY | O_NONBLOCK, traps ? TRAP : ALLOW);
    rule(filter, SYS_openat, audit ? TRAP : ALLOW);
#if defined(__x86_64__)
    // Programs that are linked with musl use the older call.
    rule_if(filter, SYS_open, 1, O_ACCMODE | O_TRUNC, O_RDONLY | O_TRUNC, REFUSE(EACCES));
    rule_if(filter, SYS_open, 1, O_ACCMODE, O_ACCMODE, REFUSE(EACCES));
    rule(filter, SYS_open, ALLOW);
#endif
    if (writes)
        rule(filter, SYS_fallocate, ALLOW);
    // Landlock judges neither of these, and both work on a file that is only open for reading; see traps.c.
    rule(filter, SYS_fchmod, traps ? TRAP : REFUSE(EPERM));
    rule(filter, SYS_flock, traps ? TRAP : REFUSE(ENOLCK));
    // A descriptor's owner receives signals, so naming one would reach other processes.
    rule_if(filter, SYS_fcntl, 1, ~0U, F_SETOWN, REFUSE(EPERM));
    rule_if(filter, SYS_fcntl, 1, ~0U, F_SETOWN_EX, REFUSE(EPERM));
    rule(filter, SYS_fcntl, ALLOW);
    for (size_t i = 0; i < COUNT(harmless_controls); i++)
        rule_if(filter, SYS_ioctl, 1, ~0U, harmless_controls[i], ALLOW);
    rule(filter, SYS_ioctl, REFUSE(ENOTTY));
}

static void add_process_rules(filter *filter, bool audit) {
    rule_if(filter, SYS_clone, 0, CLONE_THREAD, CLONE_THREAD, ALLOW);
    uint32_t start = audit ? TRAP : REFUSE(EPERM);
    rule(filter, SYS_clone, start);
    rule(filter, SYS_execve, start);
#if defined(__x86_64__)
    rule(filter, SYS_vfork, start);
    rule(filter, SYS_fork, start);
#endif
    rule_if(filter, SYS_kill, 0, ~0U, (uint32_t)getpid(), ALLOW);
    rule_if(filter, SYS_tgkill, 0, ~0U, (uint32_t)getpid(), ALLOW);
    rule_if(filter, SYS_prlimit64, 0, ~0U, 0, ALLOW);
    for (size_t i = 0; i < COUNT(harmless_process_options); i++)
        rule_if(filter, SYS_prctl, 0, ~0U, harmless_process_options[i], ALLOW);
}

static void add_network_rules(filter *filter, bool network, bool audit) {
    uint32_t internet = network ? ALLOW : audit ? TRAP : REFUSE(EACCES);
    rule_if(filter, SYS_socket, 0, ~0U, AF_INET, internet);
    rule_if(filter, SYS_socket, 0, ~0U, AF_INET6, internet);
    rule(filter, SYS_socket, REFUSE(EACCES));
    // A pair of datagram sockets could still send to any local address.
    rule_if(filter, SYS_socketpair, 1, ~(uint32_t)(SOCK_CLOEXEC | SOCK_NONBLOCK), SOCK_STREAM, ALLOW);
    for (size_t i = 0; network && i < COUNT(network_calls); i++)
        rule(filter, network_calls[i], ALLOW);
}

// A trap needs SIGSYS, so no thread may block it or take over its handler; see traps.c.
static void add_signal_rules(filter *filter, bool traps) {
    static const int calls[] = {SYS_rt_sigaction, SYS_rt_sigprocmask};
    for (size_t i = 0; i < COUNT(calls); i++) {
        rule_if(filter, calls[i], 4, ~0U, TENON_REPEATED_CALL, ALLOW);
        rule(filter, calls[i], traps ? TRAP : ALLOW);
    }
}

// Allows an `execve` only if its three unused arguments hold the key.
static void add_start_rule(filter *filter, const uint32_t key[static 3]) {
    skip_unless_equal(filter, SYS_execve, 8);
    for (uint8_t i = 0; i < 3; i++) {
        load(filter, offsetof(struct seccomp_data, args) + (3U + i) * sizeof(uint64_t));
        skip_unless_equal(filter, key[i], (uint8_t)(5 - 2 * i));
    }
    decide(filter, ALLOW);
    load(filter, offsetof(struct seccomp_data, nr));
}

// With a key, the filter is for a program, which keeps no signal handler of ours and so can have no traps.
static int restrict_calls(bool network, bool writes, bool audit, const uint32_t *key) {
    filter filter = {.count = 0};
    load(&filter, offsetof(struct seccomp_data, arch));
    add(&filter, (struct sock_filter)BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, ARCHITECTURE, 1, 0));
    decide(&filter, SECCOMP_RET_KILL_PROCESS);
    load(&filter, offsetof(struct seccomp_data, nr));
    for (size_t i = 0; i < COUNT(harmless_calls); i++)
        rule(&filter, harmless_calls[i], ALLOW);
    if (key)
        add_start_rule(&filter, key);
    add_signal_rules(&filter, !key);
    add_file_rules(&filter, writes, audit, !key);
    add_process_rules(&filter, audit);
    add_network_rules(&filter, network, audit);
    // Libraries answer ENOSYS by falling back to an older call, such as from clone3 to clone.
    decide(&filter, REFUSE(ENOSYS));

    struct sock_fprog program = {filter.count, filter.steps};
    return prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0 ? 0 : errno;
}

int tenon_system_calls_restrict(bool network, bool writes, bool audit) {
    return tenon_traps_install(audit) == 0 ? restrict_calls(network, writes, audit, NULL) : errno;
}

// The key goes with this process's memory, so the program cannot use it again.
int tenon_become_program(const char *path, char *const *arguments, char *const *environment, bool network,
                         bool writes) {
    uint32_t key[3];
    if (getrandom(key, sizeof key, 0) != sizeof key)
        return errno;
    int error = restrict_calls(network, writes, false, key);
    if (error != 0)
        return error;
    syscall(SYS_execve, path, arguments, environment, (long)key[0], (long)key[1], (long)key[2]);
    return errno;
}
