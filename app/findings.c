#include "findings.h"

#include "terminal.h"

char *rf_finding_to_text(RfFinding *finding)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%s %s", rf_severity_code(finding->severity), finding->rule);
    if (finding->linked_step)
        g_string_append_printf(text, " at “%s”", finding->linked_step);
    if (finding->step && !g_str_equal(finding->step, finding->step_title))
        g_string_append_printf(text, " (%s)", finding->step_title);
    g_string_append_printf(text, "\n  %s", finding->description);
    if (finding->values)
        g_string_append_printf(text, " %s", finding->values);
    g_string_append_printf(text, "\n  %s\n  %s", finding->why, finding->suggestion);
    return rf_make_printable(text->str);
}
