#pragma once

#include "backends/spark-session.h"

/* How files get between this computer and Spark. With a master on this computer both use the session's
 * folder. Otherwise they are copied by way of the profile's folder, where they are deleted at the end or,
 * after a cancelled or killed job, by the next one. Shared: rf_ref(), rf_unref(). */
typedef struct RfSparkExchange RfSparkExchange;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RfSparkExchange, rf_unref)

/* Fails if the profile lacks the folder that this would need. */
gboolean rf_spark_exchange_check(const RfSparkProfile *profile, GError **error);
/* `workspace` may be NULL. */
RfSparkExchange *rf_spark_exchange_new(RfSparkSession *session, RfSparkProfile *profile,
                                       const RfWorkspace *workspace);
RfSparkSession *rf_spark_exchange_session(const RfSparkExchange *exchange);

/* A file or a folder on its way, which is deleted from this computer when it is cleared. */
typedef struct {
    char *here;  /* its path */
    char *there; /* its address for Spark */
} RfSparkParcel;

void rf_spark_parcel_clear(RfSparkParcel *parcel);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RfSparkParcel, rf_spark_parcel_clear)

RfSparkParcel rf_spark_exchange_parcel(RfSparkExchange *exchange);
/* Once it is written here. It is then no longer the parcel's to delete. */
gboolean rf_spark_exchange_send(RfSparkExchange *exchange, RfSparkParcel *parcel, GError **error);
/* Has Spark write the rows of a query with one STRING column as lines. Returns their files here, in order. */
GPtrArray *rf_spark_exchange_fetch(RfSparkExchange *exchange, const RfSparkParcel *parcel, const char *query,
                                   GError **error);

/* These take addresses that are rf_path_is_plain(). */

/* It is deleted at the end, if it is still there. */
void rf_spark_exchange_track(RfSparkExchange *exchange, const char *address);
gboolean rf_spark_exchange_delete(RfSparkExchange *exchange, const char *address, GError **error);
gboolean rf_spark_exchange_move(RfSparkExchange *exchange, const char *from, const char *to, GError **error);

/* A path of this computer as an address; an address as it is. */
char *rf_spark_address(const char *path);
/* A literal for the `path` option that reads an address, in which *, ? and [ are a pattern if `pattern`. */
char *rf_spark_path_literal(const char *address, gboolean pattern);
