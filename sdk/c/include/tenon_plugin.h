// Write a plugin in C as plain functions: read arguments, reply, and export the lot with TENON_PLUGIN.
// Everything here is built on tenon.h, which is also there to use directly.

#ifndef TENON_PLUGIN_H
#define TENON_PLUGIN_H

#include "tenon_json.h"

#include <semaphore.h>
#include <stdarg.h>

/// Memory that lasts until its call ends.
typedef struct tenon_scratch {
    struct tenon_scratch *next;
    char *memory;
} tenon_scratch;

/// One running call. It is valid until the tool's function returns.
typedef struct {
    const tenon_host *host;
    tenon_id session, id;
    tenon_text arguments, settings;
    /// The session's own pointer, NULL at first. Whatever it holds when the session ends is passed to `free`.
    void **state;
    tenon_scratch *scratch;
    bool completed;
} tenon_call;

/// Pairs a tool's name in the manifest with its function.
typedef struct {
    const char *name;
    void (*run)(tenon_call *call);
} tenon_tool;

/// Frees `memory` when the call ends, and returns it.
static inline const char *tenon_keep(tenon_call *call, char *memory) {
    tenon_scratch *scratch = (tenon_scratch *)malloc(sizeof *scratch);
    if (!scratch)
        abort();
    *scratch = (tenon_scratch){call->scratch, memory};
    call->scratch = scratch;
    return memory;
}

/// An argument as JSON, for arrays and objects; see tenon_json.h.
static inline tenon_text tenon_argument(const tenon_call *call, const char *name) {
    return tenon_json_member(call->arguments, name);
}

/// A string argument, or `fallback` if it was left out.
static inline const char *tenon_string(tenon_call *call, const char *name, const char *fallback) {
    const char *string = tenon_keep(call, tenon_json_string(tenon_argument(call, name)));
    return string ? string : fallback;
}

/// An integer argument, or `fallback` if it was left out.
static inline int64_t tenon_integer(const tenon_call *call, const char *name, int64_t fallback) {
    return tenon_json_integer(tenon_argument(call, name), fallback);
}

/// A number argument, or `fallback` if it was left out.
static inline double tenon_number(const tenon_call *call, const char *name, double fallback) {
    return (double)tenon_json_number(tenon_argument(call, name), fallback);
}

/// A Boolean argument, or `fallback` if it was left out.
static inline bool tenon_bool(const tenon_call *call, const char *name, bool fallback) {
    return tenon_json_bool(tenon_argument(call, name), fallback);
}

/// The value of a setting that the manifest declares, or NULL.
static inline const char *tenon_config(tenon_call *call, const char *key) {
    return tenon_keep(call, tenon_json_string(tenon_json_member(tenon_json_member(call->settings, "config"), key)));
}

/// The value of a secret that the manifest declares, or NULL.
static inline const char *tenon_secret(tenon_call *call, const char *name) {
    return tenon_keep(call, tenon_json_string(tenon_json_member(tenon_json_member(call->settings, "secrets"), name)));
}

/// Formats like printf, into memory that lasts until the call ends.
__attribute__((format(printf, 2, 3))) static inline const char *tenon_format(tenon_call *call, const char *format,
                                                                             ...) {
    va_list values;
    va_start(values, format);
    int count = vsnprintf(NULL, 0, format, values);
    va_end(values);
    char *text = count < 0 ? NULL : (char *)malloc((size_t)count + 1);
    if (!text)
        abort();
    va_start(values, format);
    vsnprintf(text, (size_t)count + 1, format, values);
    va_end(values);
    return tenon_keep(call, text);
}

/// Ends the call, unless it has ended already.
static inline void tenon_complete(tenon_call *call, int32_t status, int32_t format, const char *body) {
    if (!call->completed)
        call->host->complete(call->id, status, format, tenon_text_of(body));
    call->completed = true;
}

/// Ends the call with text, formatted like printf.
#define tenon_reply_text(call, ...) tenon_complete(call, TENON_OK, TENON_FORMAT_TEXT, tenon_format(call, __VA_ARGS__))

/// Ends the call with JSON, formatted like printf. Pass strings through tenon_quote.
#define tenon_reply_json(call, ...) tenon_complete(call, TENON_OK, TENON_FORMAT_JSON, tenon_format(call, __VA_ARGS__))

/// Ends the call with an error that the model reads, formatted like printf.
#define tenon_fail(call, ...) tenon_complete(call, TENON_TOOL_ERROR, TENON_FORMAT_TEXT, tenon_format(call, __VA_ARGS__))

/// Records a message for the user, formatted like printf.
#define tenon_log(call, level, ...)                                                                                    \
    (call)->host->log((call)->session, level, tenon_text_of(tenon_format(call, __VA_ARGS__)))

/// A string as JSON, quotes included.
static inline const char *tenon_quote(tenon_call *call, const char *string) {
    return tenon_keep(call, tenon_json_quote(string));
}

/// Reports how far the call has come, from 0 to 1.
static inline void tenon_progress(const tenon_call *call, double fraction, const char *message) {
    call->host->progress(call->id, fraction, tenon_text_of(message));
}

/// Whether the host no longer wants the result. A long call should check this, and return.
static inline bool tenon_is_cancelled(const tenon_call *call) {
    return call->host->is_cancelled(call->id) != 0;
}

typedef struct {
    sem_t answered;
    char *string;
} tenon_wait_;

static inline void tenon_receive_string_(void *user, int32_t status, tenon_text body) {
    tenon_wait_ *wait = (tenon_wait_ *)user;
    wait->string = status == TENON_OK ? tenon_json_string(body) : NULL;
    sem_post(&wait->answered);
}

/// Identifies this call, and stays the same if it is run again. Use it as an idempotency key. It is NULL if the call
/// was cancelled.
static inline const char *tenon_call_id(tenon_call *call) {
    tenon_wait_ wait;
    sem_init(&wait.answered, 0, 0);
    call->host->request(call->id, tenon_text_of("call.id"), tenon_text_of("{}"), tenon_receive_string_, &wait);
    while (sem_wait(&wait.answered) != 0) {
    }
    sem_destroy(&wait.answered);
    return tenon_keep(call, wait.string);
}

typedef struct {
    const tenon_host *host;
    tenon_id id;
    void *state;
    tenon_text settings;
} tenon_session_;

static inline void *tenon_open_(const tenon_host *host, tenon_id id, tenon_text settings, tenon_reply on_error,
                                void *user) {
    tenon_session_ *session = (tenon_session_ *)malloc(sizeof *session + settings.count);
    if (!session) {
        on_error(user, TENON_TOOL_ERROR, tenon_text_of("Out of memory."));
        return NULL;
    }
    settings.bytes = (const char *)memcpy(session + 1, settings.bytes, settings.count);
    *session = (tenon_session_){host, id, NULL, settings};
    return session;
}

static inline void tenon_close_(void *instance) {
    free(((tenon_session_ *)instance)->state);
    free(instance);
}

static inline void tenon_dispatch_(const tenon_tool *tools, void *instance, tenon_id id, tenon_text name,
                                   tenon_text arguments) {
    tenon_session_ *session = (tenon_session_ *)instance;
    tenon_call call = {session->host, session->id, id, arguments, session->settings, &session->state, NULL, false};
    while (tools->name && !tenon_text_is(name, tools->name))
        tools++;
    if (tools->name)
        tools->run(&call);
    else
        tenon_complete(&call, TENON_UNSUPPORTED, TENON_FORMAT_TEXT, "There is no such tool.");
    if (!call.completed && tenon_is_cancelled(&call))
        tenon_complete(&call, TENON_CANCELLED, TENON_FORMAT_TEXT, "Cancelled.");
    tenon_complete(&call, TENON_TOOL_ERROR, TENON_FORMAT_TEXT, "The tool returned without replying.");
    for (tenon_scratch *scratch; (scratch = call.scratch); free(scratch)) {
        call.scratch = scratch->next;
        free(scratch->memory);
    }
}

/// Exports a plugin. `manifest` is a string literal or a character array; the rest are `{"name", function}` pairs.
#define TENON_PLUGIN(manifest, ...)                                                                                    \
    static void tenon_call_(void *instance, tenon_id id, tenon_text name, tenon_text arguments) {                      \
        static const tenon_tool tools[] = {__VA_ARGS__, {NULL, NULL}};                                                 \
        tenon_dispatch_(tools, instance, id, name, arguments);                                                         \
    }                                                                                                                  \
    const tenon_plugin *tenon_plugin_v1(void) {                                                                        \
        static const tenon_plugin plugin = {                                                                           \
            sizeof plugin, {manifest, sizeof manifest - 1}, tenon_open_, tenon_call_, NULL, tenon_close_};             \
        return &plugin;                                                                                                \
    }

#endif
