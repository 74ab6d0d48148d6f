// A sound plugin, until -DFLAW=... gives it one flaw.

#include <tenon_plugin.h>

#include <fcntl.h>
#include <pthread.h>
#include <sys/socket.h>
#include <unistd.h>

enum flaw {
    NONE,
    REFUSES_TO_OPEN,
    CRASHES_ON_CLOSE,
    CHANGING_MANIFEST,
    WRONG_ANSWER,
    ALWAYS_FAILS,
    COMPLETES_TWICE,
    COMPLETES_AGAIN_LATER,
    NEVER_COMPLETES,
    BROKEN_UTF8,
    BROKEN_JSON,
    CRASHES_ON_LARGE_NUMBER,
    CRASHES_ON_LONG_TEXT,
    CRASHES_AFTER_MANY_CALLS,
    HANGS_ON_NEGATIVE_NUMBER,
    DROPS_CANCELLED_CALL,
    IGNORES_CANCELLATION,
    SHARED_BUFFER,
    GLOBAL_COUNTER,
    LEAKS_MEMORY,
    LEAKS_DESCRIPTORS,
    READS_UNDECLARED,
    WRITES_UNDECLARED,
    OPENS_SOCKET,
};

static const enum flaw flaw = FLAW;

// clang-format off
static char manifest[] = TENON_JSON({
    "name": "flawed", "description": "0000000", "concurrent": true,
    "tools": [{
        "name": "label", "description": "Put a number after some text.",
        "parameters": {"type": "object", "required": ["text", "number"], "additionalProperties": false, "properties": {
            "text": {"type": "string"}, "number": {"type": "integer"}}},
        "examples": [{"arguments": {"text": "berth", "number": 7}, "output": "berth 7"}]
    }]
});
// clang-format on

__attribute__((constructor)) static void stamp_manifest(void) {
    char *digit = strstr(manifest, "0000000");
    for (int rest = getpid(); flaw == CHANGING_MANIFEST && rest; rest /= 10)
        *digit++ = (char)('0' + rest % 10);
}

static const tenon_host *host;

static void *complete_later(void *id) {
    usleep(1000);
    host->complete((tenon_id)id, TENON_OK, TENON_FORMAT_TEXT, tenon_text_of("again"));
    return NULL;
}

static void misuse_resources(void) {
    static void *volatile lost;
    if (flaw == LEAKS_MEMORY)
        lost = memset(malloc(16384), 1, 16384);
    (void)lost;
    if (flaw == LEAKS_DESCRIPTORS)
        open("/dev/null", O_RDONLY);
    if (flaw == READS_UNDECLARED)
        close(open(OUTSIDE, O_RDONLY));
    if (flaw == WRITES_UNDECLARED)
        close(open("log.txt", O_WRONLY | O_CREAT, 0600));
    if (flaw == OPENS_SOCKET)
        close(socket(AF_INET, SOCK_STREAM, 0));
}

static void label(tenon_call *call) {
    static _Atomic int calls;
    static volatile long long shared;
    const char *text = tenon_string(call, "text", "");
    long long number = tenon_integer(call, "number", 0);
    calls++;
    misuse_resources();
    if ((flaw == CRASHES_ON_LARGE_NUMBER && number >= 1000) || (flaw == CRASHES_ON_LONG_TEXT && strlen(text) > 64) ||
        (flaw == CRASHES_AFTER_MANY_CALLS && calls > 50)) {
        fputs("out of bounds\nCurrent stack trace:\n", stderr);
        for (int frame = 0; frame < 5; frame++)
            fprintf(stderr, "%d    libc.so.6    0x00007fccc8dee1f5 <unavailable>\n", frame);
        abort();
    }
    while (flaw == HANGS_ON_NEGATIVE_NUMBER && number < 0)
        pause();
    if (flaw == IGNORES_CANCELLATION)
        usleep(1200000);
    if (flaw == DROPS_CANCELLED_CALL)
        usleep(100000);
    if (flaw == NEVER_COMPLETES || (flaw == DROPS_CANCELLED_CALL && tenon_is_cancelled(call)))
        call->completed = true;
    if (flaw == SHARED_BUFFER) {
        shared = number;
        usleep(1000);
        number = shared;
    }
    if (flaw == ALWAYS_FAILS)
        tenon_fail(call, "Not today.");
    if (flaw == BROKEN_UTF8)
        tenon_reply_text(call, "caf\xE9");
    if (flaw == BROKEN_JSON)
        tenon_reply_json(call, "{'a': 1}");
    tenon_reply_text(call, "%s %lld", text, flaw == WRONG_ANSWER ? 0 : flaw == GLOBAL_COUNTER ? calls : number);
    if (flaw == COMPLETES_TWICE)
        call->host->complete(call->id, TENON_OK, TENON_FORMAT_TEXT, tenon_text_of("again"));
    if (flaw == COMPLETES_AGAIN_LATER) {
        host = call->host;
        pthread_create(&(pthread_t){0}, NULL, complete_later, (void *)call->id);
    }
}

static void *open_session(const tenon_host *host, tenon_id id, tenon_text settings, tenon_reply on_error, void *user) {
    if (flaw != REFUSES_TO_OPEN)
        return tenon_open_(host, id, settings, on_error, user);
    on_error(user, TENON_TOOL_ERROR, tenon_text_of("No room <&\x01>."));
    return NULL;
}

static void run(void *instance, tenon_id id, tenon_text name, tenon_text arguments) {
    tenon_dispatch_((tenon_tool[]){{"label", label}, {NULL, NULL}}, instance, id, name, arguments);
}

static void close_session(void *instance) {
    if (flaw == CRASHES_ON_CLOSE)
        abort();
    tenon_close_(instance);
}

const tenon_plugin *tenon_plugin_v1(void) {
    static const tenon_plugin plugin = {sizeof plugin, {manifest, sizeof manifest - 1}, open_session, run, NULL,
                                        close_session};
    return &plugin;
}
