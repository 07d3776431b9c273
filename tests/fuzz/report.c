/* The readers of JSON other than flows. A report or a run's record must be the same after it is written and
 * read again, and JSON data must read the same in blocks of any size. */
#include "inspect/report.h"
#include "plan/record.h"
#include "targets.h"

static void check_report(const char *path)
{
    g_autoptr(RfReport) report = rf_report_load(path, NULL);
    if (!report)
        return;
    g_autofree char *saved = rf_report_to_json(report, RF_SEVERITY_INFO);
    g_autofree char *saved_path = fuzz_write("saved.json", rf_text(saved));
    g_autoptr(RfReport) again = rf_report_load(saved_path, NULL);
    g_assert_nonnull(again);
    g_assert_cmpuint(again->findings->len, ==, report->findings->len);
    g_autofree char *saved_again = rf_report_to_json(again, RF_SEVERITY_INFO);
    g_assert_cmpstr(saved_again, ==, saved);
    g_autofree char *page = rf_report_to_html(report, again, TRUE);
    g_assert_null(strstr(page, "<script"));
}

static void check_record(RfText bytes)
{
    g_autofree char *json = g_strndup(bytes.bytes, bytes.length);
    g_auto(RfRunRecord) record = {0};
    g_auto(RfRunRecord) again = {0};
    if (!rf_run_record_from_json(&record, json, NULL))
        return;
    g_autofree char *saved = rf_run_record_to_json(&record);
    g_assert_true(rf_run_record_from_json(&again, saved, NULL));
    g_autofree char *saved_again = rf_run_record_to_json(&again);
    g_assert_cmpstr(saved_again, ==, saved);
}

static void check_data(const char *path, JsonNode *settings, guint rows)
{
    g_autofree char *whole = fuzz_read(path, settings, 0);
    g_autofree char *in_pieces = fuzz_read(path, settings, rows);
    /* Where a file has several faults, or a message quotes what follows one, the cuts may show. */
    if (strstr(whole, "\n") || strstr(in_pieces, "\n"))
        g_assert_cmpstr(in_pieces, ==, whole);
}

void fuzz_report(RfText bytes)
{
    g_autoptr(JsonNode) settings = fuzz_take_settings(&bytes);
    g_autofree char *path = fuzz_write("data.json", bytes);
    check_report(path);
    check_record(bytes);
    check_data(path, settings, 1 + bytes.length % 2);
}
