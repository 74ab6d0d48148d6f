// Appends each call's entry and identifier to a file.
#include <tenon_plugin.h>
#include <unistd.h>

static void record(tenon_call *call) {
    const char *id = tenon_call_id(call);
    FILE *file = id ? fopen("ledger", "a") : NULL;
    if (!file) {
        tenon_fail(call, "Cannot open the ledger.");
        return;
    }
    fprintf(file, "%s %s\n", tenon_string(call, "entry", ""), id);
    fclose(file);
    while (tenon_bool(call, "waits", false) && access("go-on", F_OK) != 0)
        usleep(10000);
    tenon_reply_text(call, "Recorded.");
}

static const char manifest[] = TENON_JSON({
    "name" : "ledger",
    "permissions" : {"write" : ["."]},
    "tools" : [ {
        "name" : "record",
        "description" : "Add an entry.",
        "changes_state" : true,
        "parameters" :
            {"type" : "object", "properties" : {"entry" : {"type" : "string"}, "waits" : {"type" : "boolean"}}}
    } ]
});

TENON_PLUGIN(manifest, {"record", record})
