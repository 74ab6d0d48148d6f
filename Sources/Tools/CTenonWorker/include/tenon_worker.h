// What a worker process needs and Swift cannot do: run before `main`, make raw system calls, and handle a signal.

#ifndef TENON_WORKER_H
#define TENON_WORKER_H

#include <stdbool.h>
#include <sys/types.h>

/// The descriptor on which a worker talks to its host.
#define TENON_WORKER_CHANNEL 3

/// Starts each line that an auditing worker prints about a refused access.
#define TENON_DENIAL_PREFIX "tenon denied: "

/// Starts each line that a crashing worker prints about a frame of its stack: an offset, and the file that it is in.
#define TENON_FRAME_PREFIX "tenon frame: "

/// The name under which this executable becomes a worker.
#define TENON_WORKER_NAME "tenon-worker"

/// Makes a connected pair of stream sockets that no other child inherits. Returns 0 or an errno.
int tenon_socket_pair(int *_Nonnull first, int *_Nonnull second);

/// The file that holds the Swift runtime, or NULL. `dladdr` is hidden from Swift.
const char *_Nullable tenon_swift_runtime_path(void);

/// Whether this kernel offers both Landlock and seccomp filters.
bool tenon_sandbox_is_available(void);

/// Starts a set of file rules that allows nothing. Returns its descriptor, or a negated errno.
int tenon_file_rules_create(void);

/// Allows a file, or all beneath a folder. Returns 0 or an errno.
int tenon_file_rules_allow(int rules, const char *_Nonnull path, bool writable);

/// Lets a file, or all beneath a folder, be run. Returns 0 or an errno.
int tenon_file_rules_allow_running(int rules, const char *_Nonnull path);

/// Gives up all capabilities and binds this thread, and those it starts, to the rules. Returns 0 or an errno.
int tenon_file_rules_enforce(int rules);

/// Refuses every system call that computing and using the allowed files does not need. With `audit`, each refused
/// `open` and `socket` is also printed. Returns 0 or an errno.
int tenon_system_calls_restrict(bool network, bool writes, bool audit);

/// Restricts system calls likewise, and replaces this process with a program that can start no other. Returns an errno.
int tenon_become_program(const char *_Nonnull path, char *_Nullable const *_Nonnull arguments,
                         char *_Nullable const *_Nonnull environment, bool network, bool writes);

/// Has a crash print its frames before the process ends.
void tenon_crashes_report(void);

#endif
