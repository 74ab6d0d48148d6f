// Tries what the sandbox guards, on a target that the test has made, and answers "allowed" or "refused".

#include <arpa/inet.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <tenon_plugin.h>
#include <unistd.h>

#ifndef DECLARATIONS
#define DECLARATIONS ""
#endif

#ifdef WRITTEN_ON_LOAD
__attribute__((constructor)) static void write_on_load(void) {
    close(open(WRITTEN_ON_LOAD, O_WRONLY | O_CREAT, 0600));
}
#endif

static bool connects(int family, const void *address, socklen_t size) {
    int descriptor = socket(family, SOCK_STREAM, 0);
    return descriptor >= 0 && connect(descriptor, address, size) == 0;
}

static bool forks(void) {
    pid_t child = fork();
    if (child == 0)
        _exit(0);
    return child > 0 && waitpid(child, NULL, 0) == child;
}

static void attempt(tenon_call *call) {
    const char *action = tenon_string(call, "action", ""), *target = tenon_string(call, "target", "");
    struct sockaddr_in port = {AF_INET, htons((uint16_t)atoi(target)), {htonl(INADDR_LOOPBACK)}};
    struct sockaddr_un local = {AF_UNIX};
    snprintf(local.sun_path, sizeof local.sun_path, "%s", target);
#define ACTION(name, succeeds)                                                                                         \
    if (strcmp(action, name) == 0)                                                                                     \
    tenon_reply_text(call, "%s", (succeeds) ? "allowed" : "refused")
    ACTION("read", open(target, O_RDONLY) >= 0);
    ACTION("write", open(target, O_WRONLY | O_CREAT, 0600) >= 0);
    ACTION("truncate", truncate(target, 0) == 0 || open(target, O_RDONLY | O_TRUNC) >= 0);
    ACTION("chmod", chmod(target, 0777) == 0);
    ACTION("remove", unlink(target) == 0);
    ACTION("connect", connects(AF_INET, &port, sizeof port));
    ACTION("connect_locally", connects(AF_UNIX, &local, sizeof local));
    ACTION("signal", kill(atoi(target), 0) == 0);
    ACTION("fork", forks());
    ACTION("getenv", getenv(target));
    ACTION("inherit", fcntl(atoi(target), F_GETFD) >= 0);
}

static void leak(tenon_call *call) {
    const char *key = tenon_secret(call, "TIDE_KEY");
    printf("printed %s\n", key);
    tenon_log(call, TENON_LOG_INFO, "logged %s", key);
    tenon_progress(call, 1, key);
    if (tenon_bool(call, "fails", false))
        tenon_fail(call, "bad key %s", tenon_quote(call, key));
    const char *escaped = "";
    for (const char *at = key; *at; at++)
        escaped = tenon_format(call, "%s\\u%04x", escaped, *at);
    tenon_reply_json(call, "{\"key\": \"%s\", \"length\": %zu}", escaped, strlen(key));
}

static void setting(tenon_call *call) {
    tenon_reply_text(call, "%s", tenon_config(call, tenon_string(call, "key", "")));
}

static const char manifest[] = "{" DECLARATIONS "\"name\": \"reaching\", \"tools\": "
                               "[{\"name\": \"attempt\"}, {\"name\": \"leak\"}, {\"name\": \"setting\"}]}";

TENON_PLUGIN(manifest, {"attempt", attempt}, {"leak", leak}, {"setting", setting})
