// Goes wrong in each way that a worker must survive, and has a few plain tools to show what became of it.

#include <tenon_plugin.h>
#include <unistd.h>

#ifndef BUILD
#define BUILD 1
#endif

static void count(tenon_call *call) {
    if (!*call->state)
        *call->state = calloc(1, sizeof(int));
    tenon_reply_text(call, "%d", ++*(int *)*call->state);
}

static void build(tenon_call *call) {
    tenon_reply_text(call, "build %d", BUILD);
}

static void process(tenon_call *call) {
    tenon_reply_text(call, "%d", getpid());
}

static void echo(tenon_call *call) {
    tenon_reply_text(call, "%s", tenon_string(call, "text", ""));
}

static void segfault(tenon_call *call) {
    *(volatile int *)call->scratch = 1;
}

static void aborts(tenon_call *call) {
    abort();
}

static void exits(tenon_call *call) {
    exit(7);
}

static void hang(tenon_call *call) {
    tenon_progress(call, -1, tenon_format(call, "%d", getpid()));
    for (;;)
        pause();
}

static void wait_for_cancellation(tenon_call *call) {
    tenon_progress(call, -1, "Waiting.");
    while (!tenon_is_cancelled(call))
        usleep(1000);
}

static void hog(tenon_call *call) {
    for (char *volatile block; (block = malloc(1 << 20)); usleep(500))
        memset(block, 1, 1 << 20);
}

static void flood(tenon_call *call) {
    for (;;)
        printf("%01000d\n", 0);
}

static void flood_log(tenon_call *call) {
    for (const char *line = tenon_format(call, "%01000d", 0);;)
        call->host->log(call->session, TENON_LOG_INFO, tenon_text_of(line));
}

static void huge(tenon_call *call) {
    tenon_reply_text(call, "%*d", 17 << 20, 0);
}

static void garble(tenon_call *call) {
    (void)!write(3, tenon_format(call, "%0100d", 0), 100);
    hang(call);
}

static void twice(tenon_call *call) {
    tenon_reply_text(call, "first");
    call->host->complete(call->id, TENON_OK, TENON_FORMAT_TEXT, tenon_text_of("second"));
}

static void not_utf8(tenon_call *call) {
    tenon_reply_text(call, "caf\xE9");
}

static void not_json(tenon_call *call) {
    tenon_reply_json(call, "{oops");
}

static void print(tenon_call *call) {
    puts("to output");
    fputs("to error\n", stderr);
    tenon_reply_text(call, "result");
}

// clang-format off
static const char manifest[] = TENON_JSON({"name": "unruly", "tools": [
    {"name": "count"}, {"name": "build"}, {"name": "process"}, {"name": "segfault"}, {"name": "abort"},
    {"name": "exit"}, {"name": "hang"}, {"name": "wait"}, {"name": "hog"}, {"name": "flood"}, {"name": "flood_log"},
    {"name": "huge"}, {"name": "garble"}, {"name": "twice"}, {"name": "not_utf8"}, {"name": "not_json"},
    {"name": "print"},
    {"name": "echo", "parameters": {"required": ["text"], "properties": {"text": {"type": "string"}}}}
]});

TENON_PLUGIN(manifest, {"count", count}, {"build", build}, {"process", process}, {"echo", echo}, {"segfault", segfault},
             {"abort", aborts}, {"exit", exits}, {"hang", hang}, {"wait", wait_for_cancellation}, {"hog", hog},
             {"flood", flood}, {"flood_log", flood_log}, {"huge", huge}, {"garble", garble}, {"twice", twice},
             {"not_utf8", not_utf8}, {"not_json", not_json}, {"print", print})
