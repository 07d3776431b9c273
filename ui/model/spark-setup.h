#pragma once

#include "backends/spark.h"
#include "model/session.h"

/* Whether Spark is installed, and the profiles of a session's workspace. Signal "changed" follows each
 * reading. Only read the members. */
#define RF_TYPE_SPARK_SETUP (rf_spark_setup_get_type())
G_DECLARE_FINAL_TYPE(RfSparkSetup, rf_spark_setup, RF, SPARK_SETUP, GObject)

struct _RfSparkSetup {
    GObject parent_instance;
    GPtrArray *profiles; /* of RfSparkProfile */
    char *missing;       /* what to install; or NULL */
    char *error;         /* of the last change or reading; or NULL */
};

/* The session keeps it. Each call has it read again, in the background. */
RfSparkSetup *rf_session_spark_setup(RfSession *session);
/* As rf_spark_profiles_replace(), in the background. */
void rf_session_replace_spark_profile(RfSession *session, const char *old, RfSparkProfile *profile);

/* Where some work would go. */
typedef struct {
    GPtrArray *remote;    /* of RfSparkProfile: those whose master is another computer */
    GPtrArray *addresses; /* that it reads or writes on other computers */
    gboolean sends_rows;  /* of sources on this computer, to another */
    gboolean lacks_spark; /* the error says what to install */
} RfSparkRoute;

typedef void (*RfSparkRouteFunc)(gpointer owner, const RfSparkRoute *route, const GError *error);

/* Finds it in the background: for a sample at `step` with `profile` (NULL for the flow's) or, without a step,
 * for a run of the outputs in `only` (NULL for all). */
void rf_session_find_spark_route(RfSession *session, const char *step, const char *profile,
                                 const char *const *only, RfSparkRouteFunc found, gpointer owner);

/* Whether a step, by its id among the links, depends on a source that only Spark reads. */
gboolean rf_session_step_needs_spark(RfSession *session, const char *step);
