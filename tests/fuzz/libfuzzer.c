/* What libFuzzer calls. RIFFLE_FUZZ_TARGET names the target. */
#include "targets.h"

#include <signal.h>

int LLVMFuzzerTestOneInput(const guint8 *bytes, gsize length);

/* GLib stops at a warning with SIGTRAP, on which libFuzzer would not keep the input. */
static void on_trap(int signal)
{
    abort();
}

int LLVMFuzzerTestOneInput(const guint8 *bytes, gsize length)
{
    static const FuzzTarget *target;
    if (!target) {
        g_log_set_always_fatal(G_LOG_LEVEL_WARNING | G_LOG_LEVEL_CRITICAL);
        g_assert_true(signal(SIGTRAP, on_trap) != SIG_ERR);
        for (target = fuzz_targets; g_strcmp0(target->name, g_getenv("RIFFLE_FUZZ_TARGET")) != 0; target++)
            g_assert_nonnull(target->name);
    }
    target->check((RfText){(const char *)bytes, length});
    return 0;
}
