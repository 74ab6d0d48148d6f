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

/// Pairs a tool's name in the manifest with its function. Its preview is named `NAME.preview`, and its undo
/// `NAME.undo`.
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
    int32_t status;
    char *body;
} tenon_wait_;

static inline void tenon_receive_(void *user, int32_t status, tenon_text body) {
    tenon_wait_ *wait = (tenon_wait_ *)user;
    wait->status = status;
    wait->body = (char *)calloc(body.count + 1, 1);
    if (!wait->body)
        abort();
    if (body.count > 0)
        memcpy(wait->body, body.bytes, body.count);
    sem_post(&wait->answered);
}

/// Asks the host for a service, and waits for its JSON. If the host refuses, this ends the call with the reason, and
/// the result has NULL bytes.
static inline tenon_text tenon_request(tenon_call *call, const char *method, const char *json) {
    tenon_wait_ wait;
    sem_init(&wait.answered, 0, 0);
    call->host->request(call->id, tenon_text_of(method), tenon_text_of(json), tenon_receive_, &wait);
    while (sem_wait(&wait.answered) != 0) {
    }
    sem_destroy(&wait.answered);
    tenon_keep(call, wait.body);
    if (wait.status == TENON_OK)
        return tenon_text_of(wait.body);
    tenon_complete(call, wait.status, TENON_FORMAT_TEXT, wait.body);
    return (tenon_text){NULL, 0};
}

/// A string member of a JSON object, or "" if there is none.
static inline const char *tenon_member(tenon_call *call, tenon_text object, const char *key) {
    const char *string = tenon_keep(call, tenon_json_string(tenon_json_member(object, key)));
    return string ? string : "";
}

/// Identifies this call, and stays the same if it is run again. Use it as an idempotency key. It is NULL if the call
/// was cancelled.
static inline const char *tenon_call_id(tenon_call *call) {
    return tenon_keep(call, tenon_json_string(tenon_request(call, "call.id", "{}")));
}

/// Ends a `NAME.preview` call with what the user is to approve, in words or as a unified diff. `plan` is JSON that the
/// approved call gets from tenon_plan, or NULL.
static inline void tenon_reply_preview(tenon_call *call, const char *text, bool is_diff, const char *plan) {
    tenon_reply_json(call, "{\"%s\":%s,\"plan\":%s}", is_diff ? "diff" : "text", tenon_quote(call, text),
                     plan ? plan : "null");
}

/// The plan of the preview that the user approved, as JSON. It has NULL bytes if the call had none.
static inline tenon_text tenon_plan(tenon_call *call) {
    tenon_text plan = tenon_request(call, "call.plan", "{}");
    return plan.bytes && tenon_text_is(plan, "null") ? (tenon_text){NULL, 0} : plan;
}

/// Has the host keep a JSON object, which a `NAME.undo` call gets as its arguments. Call it before the change. If it
/// returns false, the call has ended and must change nothing.
static inline bool tenon_keep_undo(tenon_call *call, const char *record) {
    return !call->completed && tenon_request(call, "call.undo", tenon_format(call, "{\"record\":%s}", record)).bytes;
}

/// The path of the plugin's private folder, or "" unless its permissions have `"data": true`.
static inline const char *tenon_data_folder(tenon_call *call) {
    return tenon_member(call, call->settings, "data");
}

/// What a program or a server gave. If the host refused, `status` is -1 and the call has ended with the reason.
typedef struct {
    /// The exit status, or the HTTP status.
    int status;
    /// Standard output, or the response's body.
    const char *text;
    /// Standard error.
    const char *errors;
} tenon_result;

static inline tenon_result tenon_result_(tenon_call *call, tenon_text answer, const char *key) {
    return (tenon_result){(int)tenon_json_integer(tenon_json_member(answer, "status"), -1),
                          tenon_member(call, answer, key), tenon_member(call, answer, "errors")};
}

/// Strings up to a NULL, as a JSON array.
static inline const char *tenon_list_(tenon_call *call, const char *const *strings) {
    size_t size = sizeof "[]";
    // A byte takes at most six when it is quoted.
    for (const char *const *string = strings; *string; string++)
        size += 6 * strlen(*string) + sizeof "\"\",";
    char *list = (char *)malloc(size), *out = list;
    if (!list)
        abort();
    *out++ = '[';
    for (const char *const *string = strings; *string; string++)
        out += sprintf(out, "%s%s", string == strings ? "" : ",", tenon_quote(call, *string));
    memcpy(out, "]", sizeof "]");
    return tenon_keep(call, list);
}

/// Runs a program that the manifest declares. `words` are its name and its arguments, and end with NULL. No shell
/// reads them. `input` may be NULL.
static inline tenon_result tenon_run(tenon_call *call, const char *const *words, const char *input) {
    const char *json = tenon_format(call, "{\"program\":%s,\"arguments\":%s,\"input\":%s}", tenon_quote(call, words[0]),
                                    tenon_list_(call, words + 1), tenon_quote(call, input ? input : ""));
    return tenon_result_(call, tenon_request(call, "program.run", json), "output");
}

/// Has the host make an HTTP request to a host that the manifest declares. `json_body` may be NULL. For other headers
/// and bodies, use tenon_request.
static inline tenon_result tenon_fetch(tenon_call *call, const char *method, const char *url, const char *json_body) {
    const char *rest = json_body
                           ? tenon_format(call, ",\"headers\":{\"Content-Type\":\"application/json\"},\"body\":%s",
                                          tenon_quote(call, json_body))
                           : "";
    const char *json =
        tenon_format(call, "{\"method\":%s,\"url\":%s%s}", tenon_quote(call, method), tenon_quote(call, url), rest);
    return tenon_result_(call, tenon_request(call, "http.request", json), "body");
}

/// Text as one part of a URL, whatever characters it has.
static inline const char *tenon_escape(tenon_call *call, const char *text) {
    static const char plain[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-._~";
    char *escaped = (char *)calloc(3 * strlen(text) + 1, 1), *out = escaped;
    if (!escaped)
        abort();
    for (; *text; text++)
        out += sprintf(out, strchr(plain, *text) ? "%c" : "%%%02X", (unsigned char)*text);
    return tenon_keep(call, escaped);
}

/// Adds an image to the call's output. Call it before replying. `type` is a media type, such as "image/png".
static inline void tenon_attach_image(tenon_call *call, const char *type, const unsigned char *bytes, size_t count) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    char *text = (char *)calloc(count / 3 * 4 + 5, 1), *out = text;
    if (!text)
        abort();
    for (size_t at = 0; at < count; at += 3) {
        unsigned long group = 0;
        for (size_t index = at; index < at + 3; index++)
            group = group << 8 | (index < count ? bytes[index] : 0U);
        for (size_t index = 0; index < 4; index++)
            *out++ = at + index <= count ? digits[group >> (18 - 6 * index) & 63] : '=';
    }
    tenon_request(
        call, "output.image",
        tenon_format(call, "{\"type\":%s,\"base64\":\"%s\"}", tenon_quote(call, type), tenon_keep(call, text)));
}

/// The vectors of some texts. Each has a length of 1, so the dot product of two is their cosine.
typedef struct {
    /// Names what made the vectors. Store it with them, since those of two models cannot be compared.
    const char *model;
    /// `count` vectors of `width` numbers, back to back. If the host refused, it is NULL and the call has ended.
    const float *vectors;
    size_t count, width;
} tenon_embeddings;

/// Has the host's embedding model turn up to 512 texts into vectors. `texts` end with NULL.
static inline tenon_embeddings tenon_embed(tenon_call *call, const char *const *texts) {
    const tenon_text answer =
        tenon_request(call, "text.embed", tenon_format(call, "{\"texts\":%s}", tenon_list_(call, texts)));
    tenon_embeddings result = {tenon_member(call, answer, "model"), NULL, 0, 0};
    if (!answer.bytes)
        return result;
    // A number takes at least two bytes of the answer.
    float *numbers = (float *)calloc(answer.count / 2, sizeof *numbers), *out = numbers;
    if (!numbers)
        abort();
    tenon_keep(call, (char *)numbers);
    tenon_text vectors = tenon_json_items(tenon_json_member(answer, "vectors"));
    for (tenon_text vector; (vector = tenon_json_next(&vectors)).count; result.count++)
        for (tenon_text rest = tenon_json_items(vector), number; (number = tenon_json_next(&rest)).count;)
            *out++ = (float)tenon_json_number(number, 0);
    result.vectors = numbers;
    result.width = result.count ? (size_t)(out - numbers) / result.count : 0;
    return result;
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
