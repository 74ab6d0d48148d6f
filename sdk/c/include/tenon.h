// The whole binary contract between Tenon and a plugin: one exported function, two tables, and JSON.
//
// The tables only ever grow at their end, so check `size` before reading a field added after version 1. Both sides
// ignore JSON keys that they do not know. No exception, panic or longjmp may cross these functions.

#ifndef TENON_H
#define TENON_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/// The major version, which is also the suffix of the entry point's name.
#define TENON_ABI_VERSION 1

/// UTF-8 with no promised terminator. It is borrowed until the function that received it returns.
typedef struct {
    const char *bytes;
    size_t count;
} tenon_text;

/// Names a session or a call. The host issues ids and never reuses one.
typedef uint64_t tenon_id;

/// How a call or a request ended. Any status but TENON_OK is a failure, and its body says why.
enum { TENON_OK, TENON_TOOL_ERROR, TENON_BAD_ARGUMENTS, TENON_CANCELLED, TENON_DENIED, TENON_UNSUPPORTED };

/// What the body of a successful call holds.
enum { TENON_FORMAT_TEXT, TENON_FORMAT_JSON };

/// How much a log message matters.
enum { TENON_LOG_DEBUG, TENON_LOG_INFO, TENON_LOG_WARNING, TENON_LOG_ERROR };

/// Receives an answer, with the `user` pointer that came with the question.
typedef void (*tenon_reply)(void *user, int32_t status, tenon_text body);

/// The host's services. The table lives for ever, and any thread may call its functions.
typedef struct {
    uint32_t size;
    /// Ends a call. Call it exactly once for each call, before `call` returns or later, even after a cancellation.
    void (*complete)(tenon_id call, int32_t status, int32_t format, tenon_text body);
    /// Returns nonzero once the host no longer wants the call's result.
    int32_t (*is_cancelled)(tenon_id call);
    /// Records a message for the user. The model never sees it.
    void (*log)(tenon_id session, int32_t level, tenon_text message);
    /// Reports how far a call has come, from 0 to 1; a negative fraction means unknown.
    void (*progress)(tenon_id call, double fraction, tenon_text message);
    /// Asks for a service by name on behalf of a running call. `reply` runs exactly once, on any thread, with JSON
    /// on success. A method that the host lacks is answered with TENON_UNSUPPORTED.
    void (*request)(tenon_id call, tenon_text method, tenon_text json, tenon_reply reply, void *user);
} tenon_host;

/// A plugin. The table and its manifest must live for ever.
typedef struct {
    uint32_t size;
    /// JSON that names the plugin, its tools and what it needs.
    tenon_text manifest;
    /// Starts a session and returns its state. `settings` is `{"config": {...}, "secrets": {...}}`, both of strings.
    /// To fail, call `on_error` and return NULL.
    void *(*open)(const tenon_host *host, tenon_id session, tenon_text settings, tenon_reply on_error, void *user);
    /// Starts a call, whose arguments already satisfy the tool's schema. It may block, unless the manifest says
    /// `"nonblocking": true`. A session's calls overlap only if the manifest says `"concurrent": true`.
    /// For a tool that declares them, `tool` may also be `NAME.preview` or, with an undo record, `NAME.undo`.
    void (*call)(void *instance, tenon_id call, tenon_text tool, tenon_text arguments);
    /// Asks a call to stop, from any thread and without blocking. Ignore an unknown id. May be NULL.
    void (*cancel)(void *instance, tenon_id call);
    /// Ends a session, after its last call has completed. May be NULL.
    void (*close)(void *instance);
} tenon_plugin;

#ifndef __swift__ // Swift plugins define this symbol themselves, and a second declaration would clash.
/// The one function that a plugin exports. It must be cheap, and may be called more than once.
__attribute__((visibility("default"))) const tenon_plugin *tenon_plugin_v1(void);
#endif

#ifdef __cplusplus
}
#endif

#endif
