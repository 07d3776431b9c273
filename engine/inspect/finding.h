#pragma once

#include "flow/flow.h"
#include "store/samples.h"

typedef enum {
    RF_SEVERITY_NONE,
    RF_SEVERITY_INFO,
    RF_SEVERITY_MINOR,
    RF_SEVERITY_MAJOR,
    RF_SEVERITY_CRITICAL,
    RF_N_SEVERITIES,
} RfSeverity;

const char *rf_severity_name(RfSeverity severity);  /* "major", as settings and file names have it */
const char *rf_severity_label(RfSeverity severity); /* "Major" */
const char *rf_severity_code(RfSeverity severity);  /* "MAJOR", as reports have it; NULL for none */
/* A name in any case. */
gboolean rf_severity_parse(const char *text, RfSeverity *severity);

/* One thing that is wrong or slow. Only read it; any thread may. All its text is plain, never markup. */
#define RF_TYPE_FINDING (rf_finding_get_type())
G_DECLARE_FINAL_TYPE(RfFinding, rf_finding, RF, FINDING, GObject)

/* A mechanical remedy; see inspect/fix.h. */
typedef struct {
    const char *label;      /* for a button, such as "Remove Sort"; NULL if there is no fix */
    gboolean keeps_outputs; /* every output stays the same, byte for byte */
    gboolean (*apply)(RfFinding *finding, RfFlow *flow, RfStep *step, GError **error);
    char *arguments[2]; /* for `apply` */
} RfFix;

/* Where the offending rows are. Preview that port and keep the rows that meet `where`; or, to look through
 * the full data, take a sample of `kind` there with `where`. */
typedef struct {
    char *step; /* among the links, so "outer/inner" in a sub-flow; NULL if there are no rows to show */
    guint port;
    char *port_name;   /* NULL for the main port */
    char *where;       /* a condition; NULL for all the port's rows */
    RfSampleKind kind; /* filter, or without a condition first */
    /* Instead, they are the rows that fail at the step, which its errors port would have. */
    gboolean failing;
} RfOffendingRows;

struct _RfFinding {
    GObject parent;
    /* These are never NULL. In a report from elsewhere, they may be empty. */
    RfSeverity severity;
    char *issue_type; /* "STRUCTURE" or "PERFORMANCE" */
    char *description, *why, *suggestion;
    char *flow_id, *flow_name; /* of the flow or sub-flow that it is in */
    char *step_title;          /* the step's label, or its id; empty for the flow as a whole */

    /* These may be NULL. */
    char *rule;
    char *canvas_title; /* what the editor calls the step */
    char *values;       /* a sentence that quotes cells; no other member of a report does */
    char *flow_path;    /* absolute */
    char *step;         /* its id in that flow */
    char *linked_step;  /* its id from the outermost flow, "outer/inner"; of a sub-flow's first use */
    char *column;
    char *dismissal; /* the reason for which it was dismissed */

    /* Both are empty in a report that was read from a file. */
    RfFix fix;
    RfOffendingRows rows;
};

/* Text that two findings share if they are the same issue, whatever their figures. */
char *rf_finding_key(RfFinding *finding);
