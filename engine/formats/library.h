#pragma once

#include <glib.h>

/* A library that is loaded at its first use: linking those that pull in many others would slow every start.
 */
typedef struct {
    const char *file;
    const char *const *names; /* of its functions, ending with NULL */
    gpointer functions;       /* a struct with a pointer for each */
    gboolean loaded;
} RfLibrary;

/* For a list of functions that is written as X(first) X(second). */
#define RF_LIBRARY_POINTER(name) __typeof__(name) *(name);
#define RF_LIBRARY_NAME(name) #name,

/* Any thread may call it, any number of times. */
gboolean rf_library_load(RfLibrary *library, GError **error);
