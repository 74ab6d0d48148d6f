// The trivial tool of round-trip.sh.

#include <tenon_plugin.h>

static void add(tenon_call *call) {
    tenon_reply_text(call, "%lld", (long long)(tenon_integer(call, "a", 0) + tenon_integer(call, "b", 0)));
}

// clang-format off
static const char manifest[] = "{\"nonblocking\": " NONBLOCKING "," TENON_JSON(
    "name": "adder",
    "tools": [{"name": "add", "description": "Add two integers.", "parameters": {
        "type": "object", "required": ["a", "b"], "properties": {"a": {"type": "integer"}, "b": {"type": "integer"}}}}]
) "}";
// clang-format on

TENON_PLUGIN(manifest, {"add", add})
