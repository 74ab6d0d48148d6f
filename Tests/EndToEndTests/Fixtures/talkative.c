// A plugin that does what would corrupt or stall an MCP server: it prints, reads its input, lingers and crashes.

#include "tenon_plugin.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

__attribute__((constructor)) static void greet(void) {
    puts("ready");
    fflush(stdout);
}

static void talk(tenon_call *call) {
    printf("{\"half\": %d", getchar());
    fflush(stdout);
    tenon_progress(call, 0.5, "Halfway");
    tenon_reply_text(call, "Said.");
}

static void linger(tenon_call *call) {
    while (!tenon_is_cancelled(call))
        usleep(10000);
}

static void crash(tenon_call *call) {
    (void)call;
    abort();
}

static const char manifest[] = "{\"name\": \"talkative\", \"tools\": ["
                               "{\"name\": \"talk\", \"description\": \"Prints.\"},"
                               "{\"name\": \"linger\", \"description\": \"Waits to be cancelled.\"},"
                               "{\"name\": \"crash\", \"description\": \"Aborts.\"}]}";

TENON_PLUGIN(manifest, {"talk", talk}, {"linger", linger}, {"crash", crash})
