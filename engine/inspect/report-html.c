#include "inspect/report.h"

#define STYLE \
    ":root{color-scheme:light dark}" \
    "body{font:15px/1.5 system-ui,sans-serif;max-width:52em;margin:2em auto;padding:0 1em}" \
    "article{border-left:4px solid var(--tint);padding:0 1em;margin:1.5em 0;overflow-wrap:anywhere}" \
    "h3,p{margin:.3em 0}small{font-weight:normal;opacity:.75}" \
    "mark{background:var(--tint);color:#fff;border-radius:4px;padding:0 .4em}" \
    ".critical{--tint:#c01c28}.major{--tint:#b54800}.minor{--tint:#7d6400}.info{--tint:#1c64c4}"

/* `markup` has one %s, for `text`. Nothing is added if there is no text. */
static void add(GString *page, const char *markup, const char *text)
{
    if (!text || !*text)
        return;
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autofree char *escaped = g_markup_escape_text(valid, -1);
    const char *place = strstr(markup, "%s");
    g_string_append_printf(page, "%.*s%s%s", (int)(place - markup), markup, escaped, place + 2);
}

static void add_finding(GString *page, RfFinding *finding, gboolean is_new, gboolean with_values)
{
    add(page, "<article class=\"%s\">\n", rf_severity_name(finding->severity));
    add(page, "<h3><mark>%s</mark>", rf_severity_label(finding->severity));
    add(page, " %s", finding->step_title);
    add(page, " <small>column %s</small>", finding->column);
    add(page, " <small>%s</small>", finding->rule);
    g_string_append(page, is_new ? " <em>New</em></h3>\n" : "</h3>\n");
    add(page, "<p>%s</p>\n", finding->description);
    add(page, "<p>%s</p>\n", with_values ? finding->values : NULL);
    add(page, "<p><b>Why it matters.</b> %s</p>\n", finding->why);
    add(page, "<p><b>What to do.</b> %s</p>\n", finding->suggestion);
    g_string_append(page, "</article>\n");
}

static void add_summary(GString *page, RfReport *report)
{
    g_autoptr(GDateTime) time =
        report->created ? g_date_time_new_from_unix_utc(report->created / G_USEC_PER_SEC) : NULL;
    g_autofree char *when = time ? g_date_time_format(time, "%Y-%m-%d %H:%M UTC") : NULL;
    add(page, "<h1>%s</h1>\n", report->flow_name);
    add(page, "<p>Inspected %s</p>\n", when);
    g_string_append(page, report->findings->len ? "<p>" : "<p>Nothing was found.");
    for (RfSeverity severity = RF_SEVERITY_CRITICAL; severity > RF_SEVERITY_NONE; severity--)
        if (rf_report_count(report, severity))
            g_string_append_printf(page, "<mark class=\"%s\">%u %s</mark> ", rf_severity_name(severity),
                                   rf_report_count(report, severity), rf_severity_label(severity));
    g_string_append(page, "</p>\n");
}

char *rf_report_to_html(RfReport *report, RfReport *previous, gboolean with_values)
{
    GString *page =
        g_string_new("<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                     "<meta name=\"viewport\" content=\"width=device-width\">\n<title>Riffle report");
    add(page, ": %s", report->flow_name);
    g_string_append(page, "</title>\n<style>" STYLE "</style>\n</head>\n<body>\n");
    add_summary(page, report);

    g_autoptr(GPtrArray) fresh = previous ? rf_report_difference(report, previous) : g_ptr_array_new();
    g_autoptr(GPtrArray) flows = rf_report_by_flow(report, RF_SEVERITY_INFO);
    for (guint flow = 0; flow < flows->len; flow++) {
        const GPtrArray *findings = flows->pdata[flow];
        add(page, "<h2>%s</h2>\n", RF_FINDING(findings->pdata[0])->flow_name);
        for (guint i = 0; i < findings->len; i++)
            add_finding(page, findings->pdata[i], g_ptr_array_find(fresh, findings->pdata[i], NULL),
                        with_values);
    }

    g_autoptr(GPtrArray) gone = previous ? rf_report_difference(previous, report) : g_ptr_array_new();
    if (gone->len)
        g_string_append(page, "<h2>Gone since the previous report</h2>\n");
    for (guint i = 0; i < gone->len; i++)
        add_finding(page, gone->pdata[i], FALSE, with_values);
    return g_string_free(g_string_append(page, "</body>\n</html>\n"), FALSE);
}
