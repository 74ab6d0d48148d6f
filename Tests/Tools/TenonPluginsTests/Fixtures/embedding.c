// Embeds its argument and a second text, with a model whose vectors have two numbers.
#include <tenon_plugin.h>

static void embed(tenon_call *call) {
    const tenon_embeddings result = tenon_embed(call, (const char *[]){tenon_string(call, "text", ""), "ab", NULL});
    const float *v = result.vectors;
    if (v && result.count == 2 && result.width == 2)
        tenon_reply_text(call, "%s %.1f %.2f %.1f %.2f", result.model, v[0], v[1], v[2], v[3]);
}

static const char manifest[] = TENON_JSON({
    "name" : "embedding",
    "tools" : [ {"name" : "embed", "description" : "Embed.", "parameters" : {"type" : "object"}} ]
});

TENON_PLUGIN(manifest, {"embed", embed})
