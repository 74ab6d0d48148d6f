// Fetches from a server whose key the host holds.
#include <tenon_plugin.h>

static void get(tenon_call *call) {
    tenon_reply_text(call, "%s", tenon_fetch(call, "GET", tenon_string(call, "url", ""), NULL).text);
}

// Counts the test's key in its own stack and heap, which hold its environment and all that the host sent.
static void search_memory(tenon_call *call) {
    tenon_fetch(call, "GET", tenon_string(call, "url", ""), NULL);
    FILE *maps = fopen("/proc/self/maps", "r");
    char line[512], mode[5];
    unsigned long start, end;
    int count = 0;
    while (fgets(line, sizeof line, maps))
        if (sscanf(line, "%lx-%lx %4s", &start, &end, mode) == 3 && mode[0] == 'r' && mode[1] == 'w')
            for (const char *at = (const char *)start; at + 14 <= (const char *)end; at++)
                count += *at == 's' && memcmp(at + 1, "pring-", 6) == 0 && memcmp(at + 7, "tide-42", 7) == 0;
    fclose(maps);
    tenon_reply_text(call, "%d copies", count);
}

static const char manifest[] = TENON_JSON({
    "name" : "courier",
    "config" : {"server" : {"description" : "Its address."}},
    "permissions" : {"hosts" : [ {"host" : "{server}", "secret" : "COURIER_KEY"}, "*" ]},
    "tools" : [
        {"name" : "get", "description" : "Fetch.", "parameters" : {"type" : "object"}},
        {"name" : "search_memory", "description" : "Search.", "parameters" : {"type" : "object"}}
    ]
});

TENON_PLUGIN(manifest, {"get", get}, {"search_memory", search_memory})
