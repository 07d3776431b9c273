#include "command.h"
#include "flow/flow.h"
#include "flow/setting.h"
#include "formula/functions.h"
#include "inspect/rule.h"
#include "steps/registry.h"

/* Plain text, fit for a paragraph or a table's cell. */
static void add_text(GString *page, const char *text)
{
    for (const char *at = text; *at; at++) {
        if (strchr("\\*|<`[$", *at))
            g_string_append_c(page, '\\');
        g_string_append_c(page, *at == '\n' ? ' ' : *at);
    }
}

static void add_code(GString *page, const char *code)
{
    g_autoptr(GString) escaped = g_string_new(code);
    g_string_replace(escaped, "|", "\\|", 0);
    g_string_append_printf(page, "`%s`", escaped->str);
}

static void add_default(GString *page, const RfSetting *setting)
{
    if (setting->fallback)
        add_code(page, setting->fallback);
    else if (setting->flags & RF_SETTING_REQUIRED)
        g_string_append(page, "**required**");
    else if (setting->empty_label)
        add_text(page, setting->empty_label);
}

static void add_condition(GString *page, const char *when)
{
    g_auto(GStrv) parts = g_strsplit_set(when, "=|", -1);
    g_autofree char *values = g_strjoinv("` or `", parts + 1);
    if (*values)
        g_string_append_printf(page, " Only while `%s` is `%s`.", parts[0], values);
    else
        g_string_append_printf(page, " Only without `%s`.", parts[0]);
}

static void add_settings(GString *page, const RfSetting *settings)
{
    if (!settings || !settings->name)
        return;
    g_string_append(
        page, "\n| setting | in the form | value | default | meaning |\n| --- | --- | --- | --- | --- |\n");
    for (const RfSetting *setting = settings; setting->name; setting++) {
        g_autofree char *values = rf_setting_describe_values(setting);
        g_string_append_printf(page, "| `%s` | ", setting->name);
        add_text(page, setting->label);
        add_text(g_string_append(page, " | "), values);
        if (setting->flags & RF_SETTING_NULLABLE)
            g_string_append(page, ", or null");
        add_default(g_string_append(page, " | "), setting);
        add_text(g_string_append(page, " | "), setting->help);
        if (setting->when)
            add_condition(page, setting->when);
        g_string_append(page, " |\n");
    }
}

static void add_step(GString *page, const RfStepType *type)
{
    g_string_append_printf(page, "\n### %s\n\n**%s.** ", type->name, type->label);
    add_text(page, type->help);
    g_string_append_c(page, '\n');
    add_settings(page, type->settings);

    g_autoptr(GString) links = g_string_new(NULL);
    if (type->input_labels)
        g_string_append_printf(links, "- Inputs, in the order of `from`: %s; %s.\n", type->input_labels[0],
                               type->input_labels[1]);
    else if (type->n_inputs == RF_ANY_INPUTS)
        g_string_append(links, "- Takes any number of inputs.\n");
    for (const RfPort *port = type->ports; port && port->name; port++) {
        g_string_append_printf(links, "- Port `%s`: ", port->name);
        add_text(links, port->help ? port->help : port->label);
        g_string_append_c(links, '\n');
    }
    if (type->flags & RF_STEP_ROW_ERRORS)
        g_string_append(links, "- Rows can fail here: see [`on_error`](flows.md#row-errors).\n");
    if (links->len)
        g_string_append_printf(page, "\n%s", links->str);
}

static void add_steps(GString *page)
{
    g_string_append(
        page, "# Steps\n\nEvery type of step, with its settings as a [flow file](flows.md) spells them.\n\n"
              "| kind | steps |\n| --- | --- |\n");
    g_autoptr(GString) sections = g_string_new(NULL);
    for (RfCategory category = 0; category < RF_N_CATEGORIES; category++) {
        g_string_append_printf(page, "| %s |", rf_category_label(category));
        g_string_append_printf(sections, "\n## %s\n", rf_category_label(category));
        for (const RfStepType *const *type = rf_step_types(); *type; type++) {
            if ((*type)->category != category)
                continue;
            g_string_append_printf(page, " [%s](#%s)", (*type)->name, (*type)->name);
            add_step(sections, *type);
        }
        g_string_append(page, " |\n");
    }
    add_settings(g_string_append(page, "\n## Settings of every step\n"), rf_step_common_settings());
    g_string_append(page, sections->str);
}

static void add_functions(GString *page)
{
    g_string_append(
        page,
        "# Functions\n\nEvery function of the [formula language](formulas.md). The examples of aggregate "
        "and window functions are over a\ncolumn `x` with the cells " RF_EXAMPLE_CELLS
        ", in a window ordered by `x`.\n");
    for (guint i = 0; i < rf_function_count(); i++) {
        const RfFunctionInfo *function = rf_function_info(i);
        if (i == 0 || !g_str_equal(function->family, rf_function_info(i - 1)->family))
            g_string_append_printf(
                page, "\n## %s\n\n| function | meaning | example | gives |\n| --- | --- | --- | --- |\n",
                function->family);
        add_code(g_string_append(page, "| "), function->signature);
        add_text(g_string_append(page, " | "), function->help);
        add_code(g_string_append(page, " | "), function->example);
        add_text(g_string_append(page, " | "), *function->result ? function->result : "empty");
        g_string_append(page, " |\n");
    }
}

static void add_rules(GString *page)
{
    g_string_append(page,
                    "# Inspection rules\n\nEvery rule of [inspection](inspection.md). One marked \\* needs "
                    "what a run or a preview measured.\n\n"
                    "| severity | type | rule | when | what to do |\n| --- | --- | --- | --- | --- |\n");
    for (const RfInspectionRule *const *each = rf_rules(); *each; each++) {
        const RfInspectionRule *rule = *each;
        g_string_append_printf(page, "| %s | %s | `%s`%s | %s | ", rf_severity_code(rule->severity),
                               rule->type, rule->name, rule->measured ? "\\*" : "", rule->when);
        add_text(page, rule->suggestion);
        g_string_append(page, " |\n");
    }
}

static RfExit execute(char **operands, GCancellable *interrupt)
{
    const char *topic = operands[0];
    g_autoptr(GString) page = g_string_new(NULL);
    if (g_str_equal(topic, "steps"))
        add_steps(page);
    else if (g_str_equal(topic, "functions"))
        add_functions(page);
    else if (g_str_equal(topic, "rules"))
        add_rules(page);
    else
        return rf_exit_usage(&rf_command_reference, "The topic is steps, functions or rules, not “%s”",
                             topic);
    g_string_append_printf(page, "\nThis page is the output of `riffle reference %s`.\n", topic);
    return rf_print_result(page->str);
}

const RfCommand rf_command_reference = {
    .name = "reference",
    .operands = "TOPIC",
    .help =
        "Describe every step, function or rule. TOPIC is steps, functions or rules; the result\nis Markdown.",
    .execute = execute,
};
