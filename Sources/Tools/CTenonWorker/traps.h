#ifndef TENON_TRAPS_H
#define TENON_TRAPS_H

/// Passed as the unused fifth argument to mark a call that the trap handler repeats, so that it is not trapped again.
/// It grants nothing: Landlock judges an `openat` either way.
#define TENON_REPEATED_CALL 0x74656e6fU

/// Installs the handler for system calls that the filter traps. Returns 0, or -1 and sets errno.
int tenon_traps_install(_Bool audit);

#endif
