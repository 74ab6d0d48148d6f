// What starting a process needs and Swift cannot do: run code between `vfork` and `execve`.

#ifndef TENON_SPAWN_H
#define TENON_SPAWN_H

#include <sys/types.h>

/// Starts a program in a session of its own, with default signal handling and no descriptors but `streams`, which
/// become 0, 1, 2 and so on. Returns 0 or an errno.
///
/// `lifeline` receives the two ends of a pipe. When either is closed, as happens however this process ends, the kernel
/// kills the program's whole process group.
int tenon_spawn(const char *_Nonnull path, char *_Nullable const *_Nonnull arguments,
                char *_Nullable const *_Nonnull environment, const char *_Nullable directory,
                const int *_Nonnull streams, int stream_count, pid_t *_Nonnull pid, int *_Nonnull lifeline);

/// Makes a pipe whose ends no child inherits by accident. Returns 0 or an errno. `pipe2` is hidden from Swift.
int tenon_pipe(int *_Nonnull ends);

/// Makes a file in memory. Returns its descriptor, or -1. `memfd_create` is hidden from Swift.
int tenon_memory_file(void);

/// Swaps two paths atomically. Returns 0 or an errno. `renameat2` is hidden from Swift.
int tenon_exchange(const char *_Nonnull first, const char *_Nonnull second);

#endif
