// A sound plugin that keeps a list in a file, until -DFLAW=... gives it one flaw. With -DPRIVATE=1 the file is in its
// private folder.

#include <tenon_plugin.h>

#include <pthread.h>
#include <unistd.h>

enum flaw {
    NONE,
    LOSES_UPDATES,
    SHARES_DRAFT,
    READER_WRITES,
    LOOKUP_WRITES,
    PREVIEW_WRITES,
    PREVIEW_IS_MALFORMED,
    UNDO_DOES_NOTHING,
    UNDO_ONLY_ONCE,
    UNDO_LOSES_WORK,
    KEEPS_NO_RECORD,
};

static const enum flaw flaw = FLAW;
static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;

static const char *path(tenon_call *call, const char *name) {
    return PRIVATE ? tenon_format(call, "%s/%s", tenon_data_folder(call), name) : name;
}

static const char *load(tenon_call *call) {
    char *text = NULL;
    size_t size = 0;
    FILE *file = fopen(path(call, "list"), "r");
    const char *list = tenon_format(call, "%s", file && getdelim(&text, &size, '\0', file) > 0 ? text : "");
    if (file)
        fclose(file);
    free(text);
    return list;
}

static bool store(tenon_call *call, const char *name, const char *text) {
    if (!*text)
        return unlink(path(call, name)) == 0;
    const char *draft = flaw == SHARES_DRAFT ? path(call, "draft")
                                             : tenon_format(call, "%s.%lu", path(call, name), (unsigned long)call->id);
    FILE *file = fopen(draft, "w");
    if (!file)
        return false;
    fputs(text, file);
    fclose(file);
    if (flaw == LOSES_UPDATES || flaw == SHARES_DRAFT)
        usleep(500);
    return rename(draft, path(call, name)) == 0;
}

static const char *extended(tenon_call *call, const char *list) {
    return tenon_format(call, "%s%s\n", list, tenon_string(call, "item", "milk"));
}

static void add(tenon_call *call) {
    bool locks = flaw != LOSES_UPDATES && flaw != SHARES_DRAFT;
    if (locks)
        pthread_mutex_lock(&turn);
    const char *before = load(call), *after = extended(call, before);
    const char *record =
        tenon_format(call, "{\"before\": %s, \"after\": %s}", tenon_quote(call, before), tenon_quote(call, after));
    bool stored = (flaw == KEEPS_NO_RECORD || tenon_keep_undo(call, record)) && store(call, "list", after);
    if (locks)
        pthread_mutex_unlock(&turn);
    if (stored)
        tenon_reply_text(call, "Added.");
    else
        tenon_fail(call, "The list cannot be saved.");
}

static void preview(tenon_call *call) {
    if (flaw == PREVIEW_WRITES)
        store(call, "list", extended(call, load(call)));
    if (flaw == PREVIEW_IS_MALFORMED)
        tenon_reply_json(call, "{\"words\": \"Add it.\"}");
    tenon_reply_preview(call, tenon_format(call, "+%s", extended(call, "")), true, "null");
}

static void undo(tenon_call *call) {
    const char *now = load(call), *before = tenon_string(call, "before", "");
    bool is_due = strcmp(now, tenon_string(call, "after", "")) == 0, is_done = strcmp(now, before) == 0;
    if (!is_due && (is_done ? flaw == UNDO_ONLY_ONCE : flaw != UNDO_LOSES_WORK))
        tenon_fail(call, "The list has changed since.");
    else if (flaw != UNDO_DOES_NOTHING)
        store(call, "list", before);
    tenon_reply_text(call, "The list is as it was.");
}

static void show(tenon_call *call) {
    if (flaw == READER_WRITES)
        store(call, "list", extended(call, load(call)));
    tenon_reply_text(call, "%s", load(call));
}

static void find(tenon_call *call) {
    if (flaw == LOOKUP_WRITES)
        store(call, "list", extended(call, load(call)));
    // A cache, which a tool that only reads may keep.
    if (PRIVATE)
        store(call, "last-search", tenon_format(call, "%lu", (unsigned long)call->id));
    tenon_reply_text(call, "%zu bytes are listed.", strlen(load(call)));
}

// clang-format off
#define TOOLS TENON_JSON(                                                                                              \
    "name": "list", "concurrent": true, "lookup": "find_items",                                                        \
    "worked_examples": [{"prompt": "Add jam.", "answer": "Added.",                                                     \
        "steps": [{"tool": "add_item", "arguments": {"item": "jam"}, "output": "Added."}]}],                           \
    "tools": [                                                                                                         \
        {"name": "add_item", "description": "Add an item.", "changes_state": true, "preview": true, "undo": true,      \
         "parameters": {"required": ["item"], "properties": {"item": {"type": "string", "maxLength": 40}}}},           \
        {"name": "show_items", "description": "Show the list."},                                                       \
        {"name": "find_items", "description": "Search the list.",                                                      \
         "parameters": {"required": ["words"], "properties": {"words": {"type": "string"}}}}])
#if PRIVATE
static const char manifest[] = "{" TOOLS ", " TENON_JSON("permissions": {"data": true}) "}";
#else
static const char manifest[] = "{" TOOLS ", " TENON_JSON("permissions": {"write": ["."]}) "}";
#endif
// clang-format on

TENON_PLUGIN(manifest, {"add_item", add}, {"add_item.preview", preview}, {"add_item.undo", undo}, {"show_items", show},
             {"find_items", find})
