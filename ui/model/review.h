#pragma once

#include "inspect/report-files.h"

/* One report that is being read, beside the one before it.
 *
 *   "changed"              another was opened, or could not be
 *   "told" (const char *)  how an export went */
#define RF_TYPE_REVIEW (rf_review_get_type())
G_DECLARE_FINAL_TYPE(RfReview, rf_review, RF, REVIEW, GObject)

/* Only read it. */
struct _RfReview {
    GObject parent;
    char *path; /* the last that was asked for */
    RfReport *report;
    char *error;             /* instead of a report */
    RfReport *previous;      /* may be NULL */
    GPtrArray *added, *gone; /* of RfFinding, since `previous` */
    /* The report as a tree: see rf_review_children(). */
    GListStore *roots;
};

RfReview *rf_review_new(void);
/* `files` are the workspace's, among which the previous one is looked for. `path` may be any file. */
void rf_review_open(RfReview *self, const char *path, GPtrArray *files);
void rf_review_export(RfReview *self, const char *path, gboolean with_values);

/* A node is an RfFinding, which gives NULL, or a GObject that stands for a flow, a sub-flow or what is gone.
 */
GListModel *rf_review_children(gpointer node);
const char *rf_review_title(gpointer node);
RfSeverity rf_review_severity(gpointer node);
