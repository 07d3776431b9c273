#include "formats/database-url.h"
#include "inspect/rule.h"

static gboolean has_password(RfEnvironment *environment, RfStep *step, const char *setting)
{
    g_autofree char *url = rf_environment_url(environment, step, setting, NULL);
    return url && rf_url_has_password(url);
}

/* A password that only --set supplies is not in the file, so this goes by the flow's own parameters. */
static gboolean is_stored(const RfInspected *at, const char *setting)
{
    const char *url = rf_step_get_text(at->step, setting);
    if (!url || rf_url_has_password(url))
        return url != NULL;
    g_autoptr(RfEnvironment) own = rf_environment_new(at->linked->environment->flow, NULL, NULL, NULL);
    return own && has_password(own, at->step, setting);
}

static gboolean passes_one_on(const RfInspected *at)
{
    RF_JSON_FOR_MEMBERS (member, at->linked->is_subflow ? rf_step_get(at->step, "parameters") : NULL) {
        const char *text = rf_json_is_text(member.value) ? json_node_get_string(member.value) : "";
        if (rf_url_is_postgres(text) && rf_url_has_password(text))
            return TRUE;
    }
    return FALSE;
}

/* A disabled step's password is in the file all the same. */
static void check_flow(RfInspection *inspection)
{
    for (const RfInspected *at = inspection->steps; at->step; at++) {
        gboolean stored = passes_one_on(at);
        for (const RfSetting *setting = rf_step_type(at->step)->settings; setting && setting->name; setting++)
            stored |= (setting->flags & RF_SETTING_DATABASE) && is_stored(at, setting->name);
        if (stored)
            rf_find(at, NULL, "The flow file holds the password of this step's database.");
    }
}

const RfInspectionRule rf_rule_stored_password = {
    .name = "stored-password",
    .severity = RF_SEVERITY_CRITICAL,
    .type = RF_STRUCTURE,
    .when = "A database's password is in the flow file.",
    .why = "Anyone who gets the flow file, or a backup of it, can sign in to the database.",
    .suggestion = "Take it out of the flow and change it. Keep the new one in the keyring, in ~/.pgpass or "
                  "in PGPASSWORD.",
    .check_flow = check_flow,
};
