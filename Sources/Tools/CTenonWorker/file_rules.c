// Confines a worker's files with Landlock, for which the C library has no wrappers.

#define _GNU_SOURCE

#include "tenon_worker.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/capability.h>
#include <linux/landlock.h>
#include <stdint.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

// Rights from Landlock 2 and 3, which older headers lack.
#define ACCESS_REFER (1ULL << 13)
#define ACCESS_TRUNCATE (1ULL << 14)

#define ACCESS_READ (LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR)
#define ACCESS_WRITE                                                                                                   \
    (LANDLOCK_ACCESS_FS_WRITE_FILE | LANDLOCK_ACCESS_FS_REMOVE_DIR | LANDLOCK_ACCESS_FS_REMOVE_FILE |                  \
     LANDLOCK_ACCESS_FS_MAKE_DIR | LANDLOCK_ACCESS_FS_MAKE_REG | ACCESS_REFER | ACCESS_TRUNCATE)
#define ACCESS_FILE (LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_WRITE_FILE | ACCESS_TRUNCATE)

static long landlock_version(void) {
    return syscall(SYS_landlock_create_ruleset, NULL, 0, LANDLOCK_CREATE_RULESET_VERSION);
}

static uint64_t known_rights(void) {
    long version = landlock_version();
    return (ACCESS_REFER - 1) | (version >= 2 ? ACCESS_REFER : 0) | (version >= 3 ? ACCESS_TRUNCATE : 0);
}

bool tenon_sandbox_is_available(void) {
    return landlock_version() >= 1 && prctl(PR_GET_SECCOMP) >= 0;
}

int tenon_file_rules_create(void) {
    struct landlock_ruleset_attr attributes = {.handled_access_fs = known_rights()};
    int rules = (int)syscall(SYS_landlock_create_ruleset, &attributes, sizeof attributes, 0);
    return rules < 0 ? -errno : rules;
}

static int allow(int rules, const char *path, uint64_t rights) {
    struct landlock_path_beneath_attr rule = {
        .allowed_access = rights & known_rights(),
        .parent_fd = open(path, O_PATH | O_CLOEXEC),
    };
    if (rule.parent_fd < 0)
        return errno;
    struct stat status;
    if (fstat(rule.parent_fd, &status) != 0 || !S_ISDIR(status.st_mode))
        rule.allowed_access &= ACCESS_FILE | LANDLOCK_ACCESS_FS_EXECUTE;
    int error = syscall(SYS_landlock_add_rule, rules, LANDLOCK_RULE_PATH_BENEATH, &rule, 0) == 0 ? 0 : errno;
    // A rule is tied to an inode, and /proc makes a new one for an entry that nobody holds.
    if (strncmp(path, "/proc/", strlen("/proc/")) != 0)
        close(rule.parent_fd);
    return error;
}

int tenon_file_rules_allow(int rules, const char *path, bool writable) {
    return allow(rules, path, ACCESS_READ | (writable ? ACCESS_WRITE : 0));
}

int tenon_file_rules_allow_running(int rules, const char *path) {
    return allow(rules, path, LANDLOCK_ACCESS_FS_EXECUTE);
}

// Root keeps only the right to read and write files of other owners, which Landlock still confines.
static int drop_capabilities(void) {
    struct __user_cap_header_struct header = {.version = _LINUX_CAPABILITY_VERSION_3};
    struct __user_cap_data_struct held[2], kept[2] = {{0}};
    if (syscall(SYS_capget, &header, held) != 0)
        return -1;
    kept[0].effective = kept[0].permitted = held[0].effective & 1U << CAP_DAC_OVERRIDE;
    return (int)syscall(SYS_capset, &header, kept);
}

int tenon_file_rules_enforce(int rules) {
    bool enforced = drop_capabilities() == 0 && prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
                    syscall(SYS_landlock_restrict_self, rules, 0) == 0;
    int error = enforced ? 0 : errno;
    close(rules);
    return error;
}
