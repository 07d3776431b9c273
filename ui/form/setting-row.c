#include "form/setting-row.h"

#include "flow/mentions.h"
#include "form/columns-row.h"
#include "form/list-row.h"
#include "form/switch-row.h"
#include "form/value-row.h"
#include "jobs/renaming.h"
#include "model/formula-check.h"
#include "model/translation.h"

typedef struct {
    GtkWidget *heading;
    GtkWidget *label;
    GtkWidget *help;
    GtkWidget *refusal;
    RfSession *session;
    RfSettingSlot slot;
    char *signature; /* of the value that the row stands for */
    gboolean storing;
    RfFlow *before; /* the flow from before edits that have left the step unable to give its columns */
} RfSettingRowPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE(RfSettingRow, rf_setting_row, GTK_TYPE_BOX)

#define PRIVATE(row) ((RfSettingRowPrivate *)rf_setting_row_get_instance_private(row))

static void on_edited(RfSettingRow *self)
{
    RfSettingRowPrivate *priv = PRIVATE(self);
    const RfSettingSlot *slot = &priv->slot;
    g_autofree char *old = priv->signature;
    priv->signature = rf_slot_signature(slot);
    gtk_widget_set_visible(GTK_WIDGET(self),
                           !slot->step || rf_step_setting_applies(slot->step, slot->setting));
    if (!priv->storing)
        g_clear_object(&priv->before);
    if (!priv->storing && g_strcmp0(old, priv->signature) != 0) {
        rf_label_show(priv->refusal, NULL);
        RF_SETTING_ROW_GET_CLASS(self)->load(self);
    }
}

/* Later steps follow a column that this edit renames. */
static void store(RfSettingRow *self, GError **error)
{
    RfSettingRowPrivate *priv = PRIVATE(self);
    const RfSettingSlot *slot = &priv->slot;
    RfPreview *known = rf_session_overview(priv->session);
    gboolean may_rename = slot->step && known && rf_setting_names_columns(slot->setting);
    if (may_rename && !priv->before)
        priv->before = rf_flow_freeze(slot->flow);
    rf_flow_begin_edit(slot->flow, NULL);
    RF_SETTING_ROW_GET_CLASS(self)->store(self, error);
    if (may_rename && rf_follow_renaming(slot->flow, priv->before, slot->step, known))
        g_clear_object(&priv->before);
    rf_flow_end_edit(slot->flow);
}

void rf_setting_row_changed(RfSettingRow *self, gboolean typed)
{
    RfSettingRowPrivate *priv = PRIVATE(self);
    g_autoptr(GError) error = NULL;
    g_autofree char *key = g_strdup_printf("%p %p", (void *)priv->slot.step, (void *)priv->slot.setting);

    priv->storing = TRUE;
    if (typed)
        rf_session_begin_typing(priv->session, key);
    store(self, &error);
    if (typed)
        rf_session_end_typing(priv->session);
    priv->storing = FALSE;
    rf_label_show(priv->refusal, error ? rf_translated(error->message) : NULL);
}

gboolean rf_setting_row_check(RfSettingRow *self, gboolean failing)
{
    RfSettingRowClass *class = RF_SETTING_ROW_GET_CLASS(self);
    return class->check && class->check(self, failing && gtk_widget_get_visible(GTK_WIDGET(self)));
}

int rf_setting_row_find_fault(RfSettingRow *self, GArray *formulas, GError **error)
{
    const RfSettingSlot *slot = &PRIVATE(self)->slot;
    RfTable *input = rf_session_table(PRIVATE(self)->session, RF_SIDE_FIRST);
    return input ? rf_formula_check(slot->flow, slot->setting, formulas, input->schema, error) : -1;
}

RfSession *rf_setting_row_session(RfSettingRow *self)
{
    return PRIVATE(self)->session;
}

const RfSettingSlot *rf_setting_row_slot(RfSettingRow *self)
{
    return &PRIVATE(self)->slot;
}

RfSide rf_setting_row_side(RfSettingRow *self)
{
    RfSettingFlags flags = PRIVATE(self)->slot.setting->flags;
    if (flags & RF_SETTING_OWN_COLUMNS)
        return RF_SIDE_OWN;
    return flags & RF_SETTING_SECOND_INPUT ? RF_SIDE_SECOND : RF_SIDE_FIRST;
}

void rf_setting_row_add_beside(RfSettingRow *self, gpointer widget)
{
    g_object_set(widget, "hexpand", FALSE, "valign", GTK_ALIGN_CENTER, NULL);
    gtk_box_append(GTK_BOX(PRIVATE(self)->heading), widget);
}

void rf_setting_row_add_below(RfSettingRow *self, gpointer widget)
{
    gtk_widget_insert_before(widget, GTK_WIDGET(self), PRIVATE(self)->refusal);
}

static void rf_setting_row_finalize(GObject *object)
{
    RfSettingRowPrivate *priv = PRIVATE(RF_SETTING_ROW(object));
    g_free(priv->signature);
    g_clear_object(&priv->before);
    g_clear_object(&priv->slot.step);
    g_clear_object(&priv->slot.flow);
    g_clear_object(&priv->session);
    G_OBJECT_CLASS(rf_setting_row_parent_class)->finalize(object);
}

static void rf_setting_row_class_init(RfSettingRowClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->finalize = rf_setting_row_finalize;
    gtk_widget_class_set_template_from_resource(widget_class, RF_RESOURCES "/ui/setting-row.ui");
    gtk_widget_class_bind_template_child_private(widget_class, RfSettingRow, heading);
    gtk_widget_class_bind_template_child_private(widget_class, RfSettingRow, label);
    gtk_widget_class_bind_template_child_private(widget_class, RfSettingRow, help);
    gtk_widget_class_bind_template_child_private(widget_class, RfSettingRow, refusal);
}

static void rf_setting_row_init(RfSettingRow *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

static GType row_type(RfSettingKind kind)
{
    switch (kind) {
    case RF_SETTING_BOOLEAN:
        return RF_TYPE_SWITCH_ROW;
    case RF_SETTING_COLUMNS:
        return RF_TYPE_COLUMNS_ROW;
    default:
        return rf_setting_kind_is_list(kind) ? RF_TYPE_LIST_ROW : RF_TYPE_VALUE_ROW;
    }
}

GtkWidget *rf_setting_row_new(RfSession *session, RfStep *step, const RfSetting *setting)
{
    RfSettingRow *self = g_object_new(row_type(setting->kind), NULL);
    RfSettingRowPrivate *priv = PRIVATE(self);
    priv->session = g_object_ref(session);
    priv->slot =
        (RfSettingSlot){g_object_ref(rf_session_flow(session)), step ? g_object_ref(step) : NULL, setting};

    gtk_label_set_text(GTK_LABEL(priv->label), rf_translated(setting->label));
    gtk_widget_set_tooltip_text(gtk_widget_get_parent(priv->help), rf_translated(setting->help));
    gtk_widget_set_visible(priv->help, setting->help != NULL);
    rf_widget_set_label(self, rf_translated(setting->label));
    if (setting->help)
        gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                       rf_translated(setting->help), -1);

    RF_SETTING_ROW_GET_CLASS(self)->build(self);
    on_edited(self);
    g_signal_connect_object(session, "edited", G_CALLBACK(on_edited), self, G_CONNECT_SWAPPED);
    return GTK_WIDGET(self);
}
