#include "samples/sample-dialog.h"

#include "base/size.h"
#include "form/clause-editor.h"
#include "form/pick-input.h"
#include "model/formula-check.h"
#include "model/spark-setup.h"
#include "model/step-wording.h"
#include "model/translation.h"
#include "model/wording.h"
#include "spark/departure.h"
#include "spark/profile-input.h"

#include <glib/gi18n.h>

struct _RfSampleDialog {
    AdwWindow parent_instance;
    AdwWindowTitle *heading;
    GtkBox *kinds;
    GtkBox *column_row;
    GtkBox *condition_row;
    GtkWidget *seed_row;
    GtkEditable *condition;
    GtkToggleButton *quick;
    GtkLabel *scan_help;
    GtkEditable *size;
    GtkEditable *rows;
    GtkEditable *seed;
    GtkLabel *refusal;
    GtkToggleButton *spark;
    GtkBox *profile_row;
    AdwBin *notice;

    RfSession *session;
    RfInput *column;
    RfInput *profile;
    RfSampleKind kind;
    char *step;
    char *port;
};

G_DEFINE_FINAL_TYPE(RfSampleDialog, rf_sample_dialog, ADW_TYPE_WINDOW)

static void on_kind_toggled(RfSampleDialog *self, GtkCheckButton *button)
{
    if (!gtk_check_button_get_active(button))
        return;
    self->kind = GPOINTER_TO_UINT(g_object_get_data(G_OBJECT(button), "kind"));
    const RfSampleKindInfo *info = rf_sample_kind_info(self->kind);
    if (self->column)
        gtk_box_remove(self->column_row, GTK_WIDGET(self->column));
    self->column = rf_pick_input_new_for_column(
        _("Column"), info->needs_column ? _("Choose…") : _("Any column"), self->session, RF_SIDE_SHOWN);
    if (!info->needs_column)
        rf_pick_input_allow_none(self->column);
    g_object_set(self->column, "hexpand", FALSE, "width-request", 160, NULL);
    gtk_box_append(self->column_row, GTK_WIDGET(self->column));
    gtk_widget_set_visible(GTK_WIDGET(self->column_row), info->takes_column);
    gtk_widget_set_visible(GTK_WIDGET(self->condition_row), info->needs_where);
    gtk_widget_set_visible(self->seed_row, info->takes_seed);
    rf_label_show(self->refusal, NULL);
}

static void add_kinds(RfSampleDialog *self)
{
    static const char *const titles[RF_N_SAMPLE_KINDS] = {
        [RF_SAMPLE_FIRST] = N_("The first rows"),
        [RF_SAMPLE_RANDOM] = N_("Random rows"),
        [RF_SAMPLE_FILTER] = N_("Rows that meet a condition"),
        [RF_SAMPLE_ANOMALY] = N_("Rows with bad or empty cells"),
        [RF_SAMPLE_STRATIFIED] = N_("Every value of a column"),
        [RF_SAMPLE_CLUSTER] = N_("Whole groups of rows"),
    };
    GtkCheckButton *group = NULL;
    for (RfSampleKind kind = 0; kind < RF_N_SAMPLE_KINDS; kind++) {
        GtkWidget *text = g_object_new(GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "margin-start",
                                       9, "hexpand", TRUE, NULL);
        gtk_box_append(GTK_BOX(text), rf_label_new(_(titles[kind]), NULL));
        gtk_box_append(GTK_BOX(text),
                       rf_paragraph_new(rf_translated(rf_sample_kind_info(kind)->help), "aside"));
        GtkCheckButton *button = g_object_new(GTK_TYPE_CHECK_BUTTON, "child", text, "group", group, NULL);
        group = button;
        rf_widget_set_label(button, _(titles[kind]));
        gtk_widget_add_css_class(GTK_WIDGET(button), "setting");
        g_object_set_data(G_OBJECT(button), "kind", GUINT_TO_POINTER(kind));
        g_signal_connect_swapped(button, "toggled", G_CALLBACK(on_kind_toggled), self);
        gtk_box_append(self->kinds, GTK_WIDGET(button));
        if (kind == RF_SAMPLE_RANDOM) {
            gtk_check_button_set_active(button, TRUE);
            gtk_window_set_focus(GTK_WINDOW(self), GTK_WIDGET(button));
        }
    }
}

static void on_clause_changed(RfSampleDialog *self, gboolean typed, RfClauseEditor *editor)
{
    g_autoptr(GString) formula = g_string_new(NULL);
    rf_clause_append(rf_clause_editor_clause(editor), FALSE, formula);
    gtk_editable_set_text(self->condition, formula->str);
}

static void on_scan_changed(RfSampleDialog *self)
{
    g_autofree char *size = rf_word_bytes(RF_QUICK_SCAN_BYTES);
    g_autofree char *quick = g_strdup_printf(_("Each source’s first %s"), size);
    gtk_label_set_text(self->scan_help,
                       gtk_toggle_button_get_active(self->quick) ? quick : _("Reads all the data"));
}

static void on_place_changed(RfSampleDialog *self)
{
    gboolean on_spark = gtk_toggle_button_get_active(self->spark);
    gtk_widget_set_visible(GTK_WIDGET(self->profile_row), on_spark);
    gtk_widget_set_visible(GTK_WIDGET(self->notice), on_spark);
}

static void add_spark(RfSampleDialog *self, RfFlow *flow)
{
    gboolean needed = rf_session_step_needs_spark(self->session, self->step);
    self->profile = rf_spark_profile_input_new(_("Spark profile"), _("The flow’s"), self->session);
    g_object_set(self->profile, "hexpand", FALSE, "width-request", 160, NULL);
    gtk_box_append(self->profile_row, GTK_WIDGET(self->profile));
    adw_bin_set_child(self->notice, rf_spark_notice_new(self->session));
    gtk_toggle_button_set_active(self->spark, needed || rf_backend_is_spark(RF_BACKEND_OF_FLOW, flow));
    gtk_widget_set_sensitive(GTK_WIDGET(self->quick), !needed);
}

/* An empty entry leaves `number` as it is. */
static gboolean read_number(GtkEditable *entry, const char *refusal, guint64 least, guint64 *number,
                            GError **error)
{
    g_autofree char *text = g_strstrip(g_strdup(gtk_editable_get_text(entry)));
    return !*text || g_ascii_string_to_unsigned(text, 10, least, G_MAXINT64, number, NULL) ||
           rf_fail(error, RF_ERROR_FLOW, refusal, text);
}

static gboolean read_size(RfSampleDialog *self, guint64 *bytes, GError **error)
{
    const char *text = gtk_editable_get_text(self->size);
    return !*text || (rf_size_parse(text, bytes, error) &&
                      (*bytes || rf_fail(error, RF_ERROR_FLOW, _("The size must be more than 0"))));
}

/* So that a slip in it is shown here, where it can be mended. */
static gboolean check_condition(RfSampleDialog *self, const char *where, GError **error)
{
    RfTable *table = rf_session_table(self->session, RF_SIDE_SHOWN);
    g_autoptr(GArray) formulas = g_array_new(FALSE, FALSE, sizeof(RfEntry));
    g_array_append_vals(formulas, &(RfEntry){.value = where}, 1);
    return !table ||
           rf_formula_check(rf_session_flow(self->session), &(RfSetting){.kind = RF_SETTING_FORMULA},
                            formulas, table->schema, error) < 0;
}

static gboolean read_options(RfSampleDialog *self, RfSampleOptions *options, GError **error)
{
    const RfSampleKindInfo *info = rf_sample_kind_info(self->kind);
    *options = (RfSampleOptions){
        .kind = self->kind,
        .quick = gtk_toggle_button_get_active(self->quick),
        .seed = RF_DEFAULT_SAMPLE_SEED,
        .column = info->takes_column ? rf_input_value(self->column) : NULL,
        .where = info->needs_where ? gtk_editable_get_text(self->condition) : NULL,
        .on_spark = gtk_toggle_button_get_active(self->spark),
        .spark_profile = gtk_toggle_button_get_active(self->spark) ? rf_input_value(self->profile) : NULL,
    };
    if (info->needs_column && !options->column)
        return rf_fail(error, RF_ERROR_FLOW, _("Choose a column"));
    if (options->where && !*options->where)
        return rf_fail(error, RF_ERROR_FLOW, _("Pick a condition, or write it as a formula"));
    return (!options->where || check_condition(self, options->where, error)) &&
           read_size(self, &options->bytes, error) &&
           read_number(self->rows, _("The most rows must be a whole number from 1 up, not “%s”"), 1,
                       &options->rows, error) &&
           (!info->takes_seed ||
            read_number(self->seed, _("The seed must be a whole number from 0 up, not “%s”"), 0,
                        &options->seed, error));
}

static void on_accepted(RfSampleDialog *self)
{
    RfSampleOptions options;
    g_autoptr(GError) error = NULL;
    if (read_options(self, &options, &error)) {
        rf_depart_on_sample(gtk_window_get_transient_for(GTK_WINDOW(self)), self->session, self->step,
                            self->port, &options, NULL);
        gtk_window_close(GTK_WINDOW(self));
    } else {
        rf_label_show(self->refusal, rf_translated(error->message));
    }
}

static void rf_sample_dialog_finalize(GObject *object)
{
    RfSampleDialog *self = RF_SAMPLE_DIALOG(object);
    g_object_unref(self->session);
    g_free(self->step);
    g_free(self->port);
    G_OBJECT_CLASS(rf_sample_dialog_parent_class)->finalize(object);
}

static void rf_sample_dialog_class_init(RfSampleDialogClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->finalize = rf_sample_dialog_finalize;
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
    gtk_widget_class_set_template_from_resource(widget_class, RF_RESOURCES "/ui/sample-dialog.ui");
    gtk_widget_class_bind_template_child(widget_class, RfSampleDialog, heading);
    gtk_widget_class_bind_template_child(widget_class, RfSampleDialog, kinds);
    gtk_widget_class_bind_template_child(widget_class, RfSampleDialog, column_row);
    gtk_widget_class_bind_template_child(widget_class, RfSampleDialog, condition_row);
    gtk_widget_class_bind_template_child(widget_class, RfSampleDialog, seed_row);
    gtk_widget_class_bind_template_child(widget_class, RfSampleDialog, condition);
    gtk_widget_class_bind_template_child(widget_class, RfSampleDialog, quick);
    gtk_widget_class_bind_template_child(widget_class, RfSampleDialog, scan_help);
    gtk_widget_class_bind_template_child(widget_class, RfSampleDialog, size);
    gtk_widget_class_bind_template_child(widget_class, RfSampleDialog, rows);
    gtk_widget_class_bind_template_child(widget_class, RfSampleDialog, seed);
    gtk_widget_class_bind_template_child(widget_class, RfSampleDialog, refusal);
    gtk_widget_class_bind_template_child(widget_class, RfSampleDialog, spark);
    gtk_widget_class_bind_template_child(widget_class, RfSampleDialog, profile_row);
    gtk_widget_class_bind_template_child(widget_class, RfSampleDialog, notice);
    gtk_widget_class_bind_template_callback(widget_class, on_place_changed);
    gtk_widget_class_bind_template_callback(widget_class, on_scan_changed);
    gtk_widget_class_bind_template_callback(widget_class, on_accepted);
}

static void rf_sample_dialog_init(RfSampleDialog *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    on_scan_changed(self);
}

void rf_sample_dialog_show(GtkWindow *parent, RfSession *session)
{
    RfSampleDialog *self = g_object_new(RF_TYPE_SAMPLE_DIALOG, "transient-for", parent, NULL);
    RfSession *outermost = rf_session_root(session);
    RfStep *step = rf_session_step(session);
    guint port = rf_session_port(session) == RF_PORT_MATCHED ? RF_PORT_MAIN : rf_session_port(session);
    self->session = g_object_ref(session);
    self->step = rf_session_dup_id(session, step);
    self->port = port == RF_PORT_MAIN ? NULL : g_strdup(rf_step_port_name(step, port));

    g_autofree char *title = rf_word_port(step, port);
    g_autofree char *place = g_strdup_printf(_("at %s"), title);
    g_autofree char *size = rf_json_written(rf_flow_get_setting(rf_session_flow(outermost), "sample_size"));
    adw_window_title_set_subtitle(self->heading, place);
    g_object_set(self->size, "placeholder-text", size, NULL);
    g_object_set(self->seed, "placeholder-text", G_STRINGIFY(RF_DEFAULT_SAMPLE_SEED), NULL);
    add_kinds(self);
    add_spark(self, rf_session_flow(outermost));

    GtkWidget *clause =
        rf_clause_editor_new(rf_comparisons, &(RfClause){rf_comparisons}, session, RF_SIDE_SHOWN);
    gtk_widget_insert_before(clause, GTK_WIDGET(self->condition_row), GTK_WIDGET(self->condition));
    g_signal_connect_swapped(clause, "changed", G_CALLBACK(on_clause_changed), self);
    gtk_window_present(GTK_WINDOW(self));
}
