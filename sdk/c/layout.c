// Plugins that are already built depend on these offsets, so a change that moves one must not compile.

#include "tenon.h"

#define AT_WORD(type, field, word) _Static_assert(offsetof(type, field) == (word) * sizeof(void *), #field " moved")

AT_WORD(tenon_text, count, 1);

AT_WORD(tenon_host, complete, 1);
AT_WORD(tenon_host, is_cancelled, 2);
AT_WORD(tenon_host, log, 3);
AT_WORD(tenon_host, progress, 4);
AT_WORD(tenon_host, request, 5);

AT_WORD(tenon_plugin, manifest, 1);
AT_WORD(tenon_plugin, open, 3);
AT_WORD(tenon_plugin, call, 4);
AT_WORD(tenon_plugin, cancel, 5);
AT_WORD(tenon_plugin, close, 6);
