// A plugin as one built for ABI version 1 is. It has its own declarations, so that no change to tenon.h reaches it.
// Never edit this file: plugins like it are in other people's hands.

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *bytes;
    size_t count;
} text;

typedef void (*reply)(void *user, int32_t status, text body);

typedef struct {
    uint32_t size;
    void (*complete)(uint64_t call, int32_t status, int32_t format, text body);
    int32_t (*is_cancelled)(uint64_t call);
    void (*log)(uint64_t session, int32_t level, text message);
    void (*progress)(uint64_t call, double fraction, text message);
    void (*request)(uint64_t call, text method, text json, reply reply, void *user);
} host_table;

typedef struct {
    uint32_t size;
    text manifest;
    void *(*open)(const host_table *host, uint64_t session, text settings, reply on_error, void *user);
    void (*call)(void *instance, uint64_t call, text tool, text arguments);
    void (*cancel)(void *instance, uint64_t call);
    void (*close)(void *instance);
} plugin_table;

typedef struct {
    const host_table *host;
    uint64_t id, call;
    char settings[256];
} session;

#define TEXT(literal) ((text){literal, sizeof literal - 1})
#define IS(value, literal) (value.count == sizeof literal - 1 && memcmp(value.bytes, literal, value.count) == 0)

static void *open_session(const host_table *host, uint64_t id, text settings, reply on_error, void *user) {
    session *self = calloc(1, sizeof *self);
    snprintf(self->settings, sizeof self->settings, "%.*s", (int)settings.count, settings.bytes);
    if (host->size < sizeof *host || strstr(self->settings, "Atlantis")) {
        on_error(user, 1, TEXT("No such port."));
        free(self);
        return NULL;
    }
    self->host = host;
    self->id = id;
    return self;
}

static void pass_on(void *user, int32_t status, text body) {
    session *self = user;
    char answer[256];
    int count = snprintf(answer, sizeof answer, "%d %.*s", status, (int)body.count, body.bytes);
    self->host->complete(self->call, 0, 0, (text){answer, (size_t)count});
}

static void start_call(void *instance, uint64_t call, text tool, text arguments) {
    session *self = instance;
    self->call = call;
    if (IS(tool, "echo"))
        self->host->complete(call, 0, 1, arguments);
    else if (IS(tool, "settings"))
        self->host->complete(call, 0, 0, (text){self->settings, strlen(self->settings)});
    else if (IS(tool, "fail"))
        self->host->complete(call, 1, 0, TEXT("It failed."));
    else if (IS(tool, "set"))
        self->host->request(call, TEXT("property.set"), arguments, pass_on, self);
    else if (IS(tool, "get"))
        self->host->request(call, TEXT("property.get"), arguments, pass_on, self);
    else if (IS(tool, "ask"))
        self->host->request(call, TEXT("session.ask"), arguments, pass_on, self);
    else if (IS(tool, "unknown_request"))
        self->host->request(call, TEXT("tide.turn"), arguments, pass_on, self);
    else
        self->host->progress(call, 0.5, TEXT("Waiting."));
}

static void cancel_call(void *instance, uint64_t call) {
    session *self = instance;
    self->host->log(self->id, 2, self->host->is_cancelled(call) ? TEXT("Cancelled.") : TEXT("Not cancelled."));
    self->host->complete(call, 3, 0, TEXT(""));
}

static void close_session(void *instance) {
    session *self = instance;
    self->host->log(self->id, 1, TEXT("Closed."));
    free(self);
}

static const char manifest[] =
    "{\"name\": \"pinned\", \"description\": \"Pins version 1.\", \"nonblocking\": true, \"concurrent\": false,"
    " \"config\": {\"port\": {\"description\": \"A port.\", \"default\": \"Oban\"}}, \"secrets\": [],"
    " \"permissions\": {\"read\": [], \"write\": [], \"network\": false}, \"from_the_future\": 1, \"tools\": ["
    "{\"name\": \"echo\", \"description\": \"Echoes.\", \"parameters\": {\"type\": \"object\"}},"
    "{\"name\": \"set\", \"changes_state\": true}, {\"name\": \"get\"}, {\"name\": \"ask\"}, {\"name\": \"settings\"},"
    "{\"name\": \"fail\"}, {\"name\": \"unknown_request\"}, {\"name\": \"wait\"}]}";

const plugin_table *tenon_plugin_v1(void) {
    static const plugin_table table = {
        sizeof table, {manifest, sizeof manifest - 1}, open_session, start_call, cancel_call, close_session};
    return &table;
}
