/* Finding a step in the flow, and exporting a picture of it. */

#include "canvas/picture.h"
#include "model/background.h"
#include "model/step-wording.h"
#include "window-private.h"

#include <glib/gi18n.h>

static void list_steps(RfWindow *self, RfPicker *picker)
{
    RfFlow *flow = rf_session_flow(self->session);
    for (guint i = 0; i < rf_flow_n_steps(flow); i++) {
        RfStep *step = rf_flow_step(flow, i);
        g_autofree char *title = rf_word_step_title(step);
        g_autofree char *summary = rf_word_step_summary(step);
        g_autofree char *keywords = rf_word_step_keywords(step);
        rf_picker_add(picker, &(RfPickerItem){rf_step_id(step), title, .subtitle = summary,
                                              .keywords = keywords, .icon = rf_step_type(step)});
    }
}

static void on_step_found(RfWindow *self, const char *id)
{
    RfStep *step = rf_flow_find(rf_session_flow(self->session), id);
    if (step)
        rf_canvas_go_to(self->canvas, step);
}

static void find_step(GSimpleAction *action, GVariant *parameter, gpointer window)
{
    RfWindow *self = window;
    rf_window_pop_up(self, self->finder, rf_canvas_find_button(self->canvas), NULL, GTK_POS_RIGHT);
}

typedef struct {
    RfFlow *flow;
    GHashTable *colors;
    char *path;
} Export;

static gboolean write_picture(gpointer data, GError **error)
{
    const Export *export = data;
    return rf_picture_save(export->flow, export->colors, export->path, error);
}

static void on_exported(gpointer window, gpointer data, const GError *error)
{
    g_autofree char *name = g_filename_display_basename(((Export *)data)->path);
    g_autofree char *done = g_strdup_printf(_("Exported “%s”"), name);
    if (RF_WINDOW(window)->session)
        rf_window_tell(window, error ? error->message : done);
}

static void clear_export(gpointer data)
{
    Export *export = data;
    g_object_unref(export->flow);
    g_hash_table_unref(export->colors);
    g_free(export->path);
}

static GHashTable *list_colors(RfWindow *self, RfFlow *flow)
{
    GHashTable *colors = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    for (guint i = 0; i < rf_flow_n_steps(flow); i++) {
        const RfStepType *type = rf_step_type(rf_flow_step(flow, i));
        g_autofree char *name = rf_step_color_name(type);
        GdkRGBA color;
        rf_widget_theme_color(self, name, &color);
        g_hash_table_insert(colors, (gpointer)type,
                            g_strdup_printf("#%02x%02x%02x", (int)(color.red * 255), (int)(color.green * 255),
                                            (int)(color.blue * 255)));
    }
    return colors;
}

/* An ending that was typed decides the format. */
static void export_to(gpointer window, const char *path)
{
    static const RfErrand errand = {sizeof(Export), write_picture, on_exported, clear_export};
    RfWindow *self = window;
    RfFlow *flow = rf_session_flow(self->session);
    const char *ending = g_str_has_suffix(path, ".svg")   ? ".svg"
                         : g_str_has_suffix(path, ".png") ? ".png"
                                                          : self->picture_ending;
    char *full = rf_window_add_ending(self, _("Save Picture"), path, ending, export_to);
    if (full)
        rf_errand_start(self, &errand, &(Export){rf_flow_freeze(flow), list_colors(self, flow), full});
}

static void export_picture(GSimpleAction *action, GVariant *format, gpointer window)
{
    RfWindow *self = window;
    self->picture_ending = g_str_equal(g_variant_get_string(format, NULL), "svg") ? ".svg" : ".png";
    g_autofree char *path = rf_window_propose_path(self, self->picture_ending);
    rf_file_dialog_show(self, _("Save Picture"), GTK_FILE_CHOOSER_ACTION_SAVE, 0, path, export_to);
}

static void update_actions(RfWindow *self)
{
    RfFlow *flow = rf_session_flow(self->session);
    rf_window_enable(self, "find-step", rf_flow_n_steps(flow) > 0);
    rf_window_enable(self, "export-picture", !rf_graph_is_empty(flow));
}

void rf_window_init_overview(RfWindow *self)
{
    static const GActionEntry actions[] = {{"find-step", find_step}, {"export-picture", export_picture, "s"}};
    g_action_map_add_action_entries(G_ACTION_MAP(self), actions, G_N_ELEMENTS(actions), self);
    self->finder = rf_picker_new();
    rf_picker_keep_search(self->finder);
    gtk_widget_set_parent(GTK_WIDGET(self->finder), self->content);
    g_signal_connect_swapped(self->finder, "fill", G_CALLBACK(list_steps), self);
    g_signal_connect_swapped(self->finder, "picked", G_CALLBACK(on_step_found), self);
    g_signal_connect_swapped(self->session, "edited", G_CALLBACK(update_actions), self);
    update_actions(self);
}
