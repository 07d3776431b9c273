/* What libFuzzer calls. RIFFLE_FUZZ_TARGET names the target. */
#include "targets.h"

int LLVMFuzzerTestOneInput(const guint8 *bytes, gsize length);

int LLVMFuzzerTestOneInput(const guint8 *bytes, gsize length)
{
    static const FuzzTarget *target;
    if (!target) {
        g_log_set_always_fatal(G_LOG_LEVEL_WARNING | G_LOG_LEVEL_CRITICAL);
        for (target = fuzz_targets; g_strcmp0(target->name, g_getenv("RIFFLE_FUZZ_TARGET")) != 0; target++)
            g_assert_nonnull(target->name);
    }
    target->check((RfText){(const char *)bytes, length});
    return 0;
}
