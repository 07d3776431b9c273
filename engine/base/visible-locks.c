/* GLib's locks are made of futexes, which ThreadSanitizer cannot see. In a build with it these stand in front
 * of them, and tell it what they order. */
#ifdef __SANITIZE_THREAD__

#include <dlfcn.h>
#include <glib.h>
#include <sanitizer/tsan_interface.h>

#define REAL(function) ((__typeof__(&(function)))dlsym(RTLD_NEXT, #function))

static __typeof__(&g_mutex_lock) real_lock, real_unlock;
static __typeof__(&g_cond_wait) real_wait;

/* GLib takes locks before any constructor of the program has run, but only on one thread. */
static void find_real(void)
{
    real_lock = REAL(g_mutex_lock);
    real_unlock = REAL(g_mutex_unlock);
    real_wait = REAL(g_cond_wait);
}

void g_mutex_lock(GMutex *mutex)
{
    if (!real_lock)
        find_real();
    real_lock(mutex);
    __tsan_acquire(mutex);
}

void g_mutex_unlock(GMutex *mutex)
{
    __tsan_release(mutex);
    real_unlock(mutex);
}

void g_cond_wait(GCond *cond, GMutex *mutex)
{
    __tsan_release(mutex);
    real_wait(cond, mutex);
    __tsan_acquire(mutex);
}

gboolean(g_once_init_enter)(volatile void *location)
{
    gboolean first = REAL(g_once_init_enter)(location);
    __tsan_acquire((void *)location);
    return first;
}

void(g_once_init_leave)(volatile void *location, gsize result)
{
    __tsan_release((void *)location);
    REAL(g_once_init_leave)(location, result);
}

#endif
