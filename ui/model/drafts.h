#pragma once

#include "flow/flow.h"

/* Copies of flows with unsaved work, in the user's state folder. An editor keeps each in a folder of its own,
 * which it locks: the system drops the lock however the editor ends, so a draft that is not locked is one
 * that was left behind. All of this reads or writes files. */

/* Where one window keeps its draft. For one thread at a time. Shared: rf_ref(), rf_unref(). */
typedef struct RfDraftFolder RfDraftFolder;

/* Nothing is made until it is written to. */
RfDraftFolder *rf_draft_folder_new(void);
/* `saved` is the flow as its file has it, or NULL. */
gboolean rf_draft_folder_write(RfDraftFolder *folder, RfFlow *flow, RfFlow *saved, GError **error);
void rf_draft_folder_clear(RfDraftFolder *folder);

/* One that was left behind. Shared: rf_ref(), rf_unref(). */
typedef struct {
    RfShared shared;
    char *folder;
    gint64 time; /* as g_get_real_time() */
    RfFlow *flow;
    /* What the flow's file holds now, which is an empty flow if it does not open; NULL if it never had one.
     */
    RfFlow *saved;
    gboolean outdated; /* that is not what the draft was made from */
} RfDraft;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RfDraft, rf_unref)

/* Of RfDraft, newest first. Those that hold nothing but what their files do are deleted. */
GPtrArray *rf_drafts_find(void);
void rf_draft_delete(const RfDraft *draft);
