#pragma once

#include <gio/gio.h>

/* Errors that users cause. Cancellation is G_IO_ERROR_CANCELLED. A message is a plain sentence; the step's
 * name is added by whoever shows it. */
#define RF_ERROR (rf_error_quark())

typedef enum {
    RF_ERROR_FLOW,           /* the flow file, a link or a setting */
    RF_ERROR_FORMULA,        /* a formula that does not parse or fit its columns */
    RF_ERROR_DATA,           /* a row error, or a file that is not what it should be */
    RF_ERROR_FILE,           /* the system refused a read or a write */
    RF_ERROR_LIMIT,          /* past a documented limit */
    RF_ERROR_TRUST,          /* a step that needs trust, in a flow that does not have it */
    RF_ERROR_ENCODING,       /* a file that is not valid in the encoding that its step names */
    RF_ERROR_UNTRANSLATABLE, /* a sound step or formula that a database cannot do */
} RfError;

GQuark rf_error_quark(void);

/* Sets `error` and returns FALSE. */
gboolean rf_fail(GError **error, RfError code, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Sets `error` to "Could not VERB PATH: " and the text of errno, and returns FALSE. */
gboolean rf_fail_errno(GError **error, const char *verb, const char *path);

/* After calls whose results do not tell an end from a failure: passes on `failure`, if there was one, and is
 * then FALSE. */
static inline gboolean rf_succeeded(GError *failure, GError **error)
{
    if (failure)
        g_propagate_error(error, failure);
    return !failure;
}

#define RF_MAX_ROW_BYTES (64u << 20)
#define RF_MAX_COLUMNS 100000u
#define RF_MAX_STEPS 10000u
#define RF_MAX_FLOW_BYTES (32u << 20)
#define RF_MAX_NESTING 200u
