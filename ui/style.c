/* Not every desktop has a setting for a dark style, so the editor has its own too. */

#include "style.h"

#include "base/replacement.h"
#include "model/background.h"

static char *find_file(void)
{
    return g_build_filename(g_get_user_config_dir(), "riffle", "style", NULL);
}

static void apply(GSimpleAction *action, const char *style)
{
    static const struct {
        const char *name;
        AdwColorScheme scheme;
    } styles[] = {{"system", ADW_COLOR_SCHEME_DEFAULT},
                  {"light", ADW_COLOR_SCHEME_FORCE_LIGHT},
                  {"dark", ADW_COLOR_SCHEME_FORCE_DARK}};
    for (gsize i = 0; i < G_N_ELEMENTS(styles); i++) {
        if (g_str_equal(style, styles[i].name)) {
            adw_style_manager_set_color_scheme(adw_style_manager_get_default(), styles[i].scheme);
            g_simple_action_set_state(action, g_variant_new_string(style));
        }
    }
}

static gboolean store(gpointer data, GError **error)
{
    const char *style = *(char **)data;
    g_autofree char *file = find_file();
    return rf_replace_file(file, style, strlen(style), error);
}

static void clear_style(gpointer data)
{
    g_free(*(char **)data);
}

static void on_chosen(GSimpleAction *action, GVariant *style, gpointer data)
{
    static const RfErrand errand = {sizeof(char *), store, NULL, clear_style};
    apply(action, g_variant_get_string(style, NULL));
    rf_errand_start(action, &errand, &(char *){g_variant_dup_string(style, NULL)});
}

void rf_style_install(GActionMap *application)
{
    g_autoptr(GSimpleAction) action =
        g_simple_action_new_stateful("style", G_VARIANT_TYPE_STRING, g_variant_new_string("system"));
    g_signal_connect(action, "change-state", G_CALLBACK(on_chosen), NULL);
    g_action_map_add_action(application, G_ACTION(action));

    /* Before any window, which would otherwise flash in the other style. */
    g_autofree char *file = find_file();
    g_autofree char *style = NULL;
    if (g_file_get_contents(file, &style, NULL, NULL))
        apply(action, g_strstrip(style));
}
