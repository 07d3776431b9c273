#pragma once

#include "base/shared.h"

/* One job's memory limit, and the one place where anything spills. It hands out two kinds of memory:
 *
 *  - reservations, for what must stay in memory (hash tables, sort buffers);
 *  - pages, written once and read back by address. They stay in memory while there is room, and move to an
 *    unnamed temporary file, oldest first, when there is not.
 *
 * Every function may be called from any thread. Shared: rf_ref(), rf_unref(). */
typedef struct RfBudget RfBudget;

RfBudget *rf_budget_new(gsize limit, const char *temp_dir);
gsize rf_budget_limit(const RfBudget *budget);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RfBudget, rf_unref)

/* One step's use of a budget. Shared; it outlives the step while a spool holds it. */
typedef struct {
    RfShared shared;
    RfBudget *budget;
    _Atomic guint64 spilled_bytes; /* of its pages, read back from the file */
} RfAccount;

RfAccount *rf_account_new(RfBudget *budget);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RfAccount, rf_unref)

/* Changes the reservation `*held` to `bytes`, spilling pages to make room. Returns FALSE and changes nothing
 * if reservations would take over three quarters of the limit: the caller then turns to spools. Shrinking
 * always succeeds; shrink to 0 when done. */
gboolean rf_account_reserve(RfAccount *account, gsize *held, gsize bytes);
/* The same for working memory that the caller cannot do without, even past the limit. */
void rf_account_insist(RfAccount *account, gsize *held, gsize bytes);

typedef struct {
    guint64 address;
    gsize length;
} RfPage;

gboolean rf_account_write_page(RfAccount *account, const char *bytes, gsize length, RfPage *page,
                               GError **error);
gboolean rf_account_read_page(RfAccount *account, RfPage page, char *bytes, GError **error);
void rf_account_free_page(RfAccount *account, RfPage page);
