// A plugin for the workbench to show: a nested form, a diff, an undo, and a slow call.

#include <tenon_plugin.h>

#include <unistd.h>

static const char *path(tenon_call *call) {
    return tenon_format(call, "%s/deliveries", tenon_data_folder(call));
}

static const char *load(tenon_call *call) {
    char text[4096] = "";
    FILE *file = fopen(path(call), "r");
    if (!file)
        return "Monday: 4 pine beams to 2 Mill Lane, Mull\n";
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    fclose(file);
    return tenon_format(call, "%s", text);
}

static void store(tenon_call *call, const char *text, const char *reply) {
    FILE *file = fopen(path(call), "w");
    if (file && (fputs(text, file) >= 0) + (fclose(file) == 0) == 2)
        tenon_reply_text(call, "%s", reply);
    else
        tenon_fail(call, "The deliveries cannot be saved.");
}

static const char *entry(tenon_call *call) {
    tenon_text address = tenon_argument(call, "address");
    return tenon_format(call, "%s: %s to %s, %s\n", tenon_string(call, "day", "Friday"),
                        tenon_string(call, "goods", ""), tenon_member(call, address, "street"),
                        tenon_member(call, address, "town"));
}

static void preview(tenon_call *call) {
    const char *list = load(call), *last = list;
    int count = 0;
    for (const char *end = list; (end = strchr(end, '\n')); count++)
        if (*++end)
            last = end;
    tenon_reply_preview(call, tenon_format(call, "@@ -%d +%d,2 @@\n %s+%s", count, count, last, entry(call)), true,
                        "null");
}

static void book(tenon_call *call) {
    const char *before = load(call), *after = tenon_format(call, "%s%s", before, entry(call));
    const char *record =
        tenon_format(call, "{\"before\": %s, \"after\": %s}", tenon_quote(call, before), tenon_quote(call, after));
    if (strlen(after) >= 4096)
        tenon_fail(call, "The van is full.");
    else if (tenon_keep_undo(call, record))
        store(call, after, "Booked.");
}

static void undo(tenon_call *call) {
    const char *now = load(call), *before = tenon_string(call, "before", "");
    if (strcmp(now, before) != 0 && strcmp(now, tenon_string(call, "after", "")) != 0)
        tenon_fail(call, "The deliveries have changed since.");
    else
        store(call, before, "The delivery is off.");
}

static void list(tenon_call *call) {
    tenon_reply_text(call, "%s", load(call));
}

static void track(tenon_call *call) {
    const char *van = tenon_string(call, "van", "nobody");
    int steps = strcmp(van, "slow") == 0 ? 40 : 0;
    fprintf(stderr, "Looking for %.40s\n", van);
    for (int step = 0; step < steps && !tenon_is_cancelled(call); step++) {
        tenon_progress(call, (double)step / steps, "On the road");
        usleep(100000);
    }
    tenon_reply_text(call, "Found %s", van);
}

// clang-format off
static const char manifest[] = TENON_JSON({
    "name": "deliveries", "permissions": {"data": true},
    "tools": [{
        "name": "book_delivery", "description": "Book a delivery.", "changes_state": true, "preview": true, "undo": true,
        "parameters": {"type": "object", "required": ["goods", "address"], "properties": {
            "goods": {"type": "string", "maxLength": 80},
            "address": {"$ref": "#/$defs/Address"},
            "day": {"enum": ["Monday", "Wednesday", "Friday"], "default": "Friday"},
            "phones": {"type": "array", "items": {"type": "integer"}}},
            "$defs": {"Address": {"type": "object", "required": ["street", "town"], "properties": {
                "street": {"type": "string", "maxLength": 80}, "town": {"type": "string", "maxLength": 80}}}}}
    }, {
        "name": "list_deliveries", "description": "List the deliveries that are booked.", "only_reads": true
    }, {
        "name": "track_van", "description": "Find a van.", "only_reads": true,
        "parameters": {"type": "object", "required": ["van"], "properties": {"van": {"type": ["string", "null"]}}}
    }]
});
// clang-format on

TENON_PLUGIN(manifest, {"book_delivery", book}, {"book_delivery.preview", preview}, {"book_delivery.undo", undo},
             {"list_deliveries", list}, {"track_van", track})
