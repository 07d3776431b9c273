#pragma once

#include "store/workspace.h"

/* Named ways to start Spark, which a workspace keeps in spark-profiles.json. */

/* Immutable once it is shared. Shared: rf_ref(), rf_unref(). */
typedef struct {
    RfShared shared;
    char *name; /* NULL for the one that stands in where none is chosen */
    char *master;
    guint executors; /* 0 leaves it to Spark */
    char *memory;    /* of each executor, as Spark spells it; this and the next may be NULL */
    char *folder;    /* for persisted results and for rows on their way; an address or an absolute path */
    GPtrArray *conf; /* of "key=value" */
} RfSparkProfile;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RfSparkProfile, rf_unref)

/* One that runs on all the processors of this computer. */
RfSparkProfile *rf_spark_profile_new(const char *name);
gboolean rf_spark_profile_check(const RfSparkProfile *profile, GError **error);
/* Whether its master is another computer. */
gboolean rf_spark_profile_is_remote(const RfSparkProfile *profile);
/* Whether the value of a "key=value" pair seems to be, or to hold, a password or the like. */
gboolean rf_spark_pair_is_secret(const char *pair);

/* Of RfSparkProfile, by name. */
GPtrArray *rf_spark_profiles_load(const RfWorkspace *workspace, GError **error);
/* A NULL or empty `name` gives the stand-in, and then `workspace` may be NULL. */
RfSparkProfile *rf_spark_profiles_find(const RfWorkspace *workspace, const char *name, GError **error);
/* Drops the one called `old`, and adds `profile`, whose name must then be free; either may be NULL. */
gboolean rf_spark_profiles_replace(const RfWorkspace *workspace, const char *old,
                                   const RfSparkProfile *profile, GError **error);

/* As the file has it, but for the secrets if they are to be hidden. */
JsonNode *rf_spark_profile_to_json(const RfSparkProfile *profile, gboolean hide_secrets);
