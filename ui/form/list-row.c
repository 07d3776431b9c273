#include "form/list-row.h"

#include "form/entry-editor.h"
#include "model/cells.h"
#include "model/matches.h"
#include "model/wording.h"

#include <glib/gi18n.h>

/* An editor takes milliseconds to make, so a long list has them for only so many more entries at a time. */
#define EDITORS_AT_A_TIME 20

struct _RfListRow {
    RfSettingRow parent_instance;
    GtkWidget *editors;
    GArray *unshown; /* of RfEntry: those that follow the editors' */
    guint most_shown;
    GtkWidget *more;
    GtkWidget *proposals;
    RfTable *proposed_for[2];
    GArray *keys; /* of RfEntry: proposed for a join */
};

G_DEFINE_FINAL_TYPE(RfListRow, rf_list_row, RF_TYPE_SETTING_ROW)

static const RfSetting *setting_of(RfListRow *self)
{
    return rf_setting_row_slot(RF_SETTING_ROW(self))->setting;
}

/* Adds the editors whose entries those are to `editors`, which may be NULL. */
static GArray *read_entries(RfListRow *self, GPtrArray *editors)
{
    GArray *entries = g_array_new(FALSE, FALSE, sizeof(RfEntry));
    for (GtkWidget *editor = gtk_widget_get_first_child(self->editors); editor;
         editor = gtk_widget_get_next_sibling(editor)) {
        RfEntry entry;
        if (!rf_entry_editor_read(RF_ENTRY_EDITOR(editor), &entry))
            continue;
        g_array_append_val(entries, entry);
        if (editors)
            g_ptr_array_add(editors, editor);
    }
    return g_array_append_vals(entries, self->unshown->data, self->unshown->len);
}

static gboolean has_entry(RfListRow *self, const char *name)
{
    for (GtkWidget *editor = gtk_widget_get_first_child(self->editors); editor;
         editor = gtk_widget_get_next_sibling(editor)) {
        RfEntry entry;
        rf_entry_editor_read(RF_ENTRY_EDITOR(editor), &entry);
        if (g_strcmp0(entry.name, name) == 0)
            return TRUE;
    }
    for (guint i = 0; i < self->unshown->len; i++)
        if (g_strcmp0(g_array_index(self->unshown, RfEntry, i).name, name) == 0)
            return TRUE;
    return FALSE;
}

/* A formula with a column's name would replace that column. */
static char *fresh_name(RfListRow *self)
{
    RfTable *input = rf_session_table(rf_setting_row_session(RF_SETTING_ROW(self)), RF_SIDE_FIRST);
    const char *stem = setting_of(self)->kind == RF_SETTING_ROUTES ? "route" : "new";
    for (guint number = 1;; number++) {
        g_autofree char *name = g_strdup_printf("%s_%u", stem, number);
        if (!has_entry(self, name) && !rf_cells_field(input, name, NULL))
            return g_steal_pointer(&name);
    }
}

static void update_buttons(RfListRow *self)
{
    gboolean several = gtk_widget_get_first_child(self->editors) != gtk_widget_get_last_child(self->editors);
    for (GtkWidget *editor = gtk_widget_get_first_child(self->editors); editor;
         editor = gtk_widget_get_next_sibling(editor)) {
        GtkWidget *raise = g_object_get_data(G_OBJECT(editor), "raise");
        if (raise)
            g_object_set(raise, "visible", several, "sensitive", gtk_widget_get_prev_sibling(editor) != NULL,
                         NULL);
    }
    gtk_widget_set_visible(self->editors, gtk_widget_get_first_child(self->editors) != NULL);
    guint rest = self->unshown->len;
    g_autofree char *label =
        rf_word_counted(ngettext("Show More (%s Left)", "Show More (%s Left)", rest), rest);
    gtk_button_set_label(GTK_BUTTON(self->more), label);
    gtk_widget_set_visible(self->more, rest > 0);
}

static void commit(RfListRow *self)
{
    update_buttons(self);
    rf_setting_row_changed(RF_SETTING_ROW(self), FALSE);
}

static void on_remove(RfListRow *self, GtkWidget *button)
{
    gtk_box_remove(GTK_BOX(self->editors), gtk_widget_get_ancestor(button, RF_TYPE_ENTRY_EDITOR));
    commit(self);
}

static void on_raise(RfListRow *self, GtkWidget *button)
{
    GtkWidget *editor = gtk_widget_get_ancestor(button, RF_TYPE_ENTRY_EDITOR);
    gtk_box_reorder_child_after(GTK_BOX(self->editors), gtk_widget_get_prev_sibling(editor), editor);
    commit(self);
}

static GtkWidget *add_editor(RfListRow *self, const RfEntry *entry)
{
    g_autofree char *name = entry ? NULL : fresh_name(self);
    GtkWidget *editor = rf_entry_editor_new(RF_SETTING_ROW(self), entry, name);
    if (rf_setting_holds_formulas(setting_of(self)) || setting_of(self)->kind == RF_SETTING_SORT_KEYS) {
        GtkWidget *raise = rf_icon_button_new("go-up-symbolic", _("Move Up"));
        g_signal_connect_swapped(raise, "clicked", G_CALLBACK(on_raise), self);
        g_object_set_data(G_OBJECT(editor), "raise", raise);
        rf_entry_editor_add_button(RF_ENTRY_EDITOR(editor), raise);
    }
    GtkWidget *remove = rf_icon_button_new("window-close-symbolic", _("Remove"));
    g_signal_connect_swapped(remove, "clicked", G_CALLBACK(on_remove), self);
    rf_entry_editor_add_button(RF_ENTRY_EDITOR(editor), remove);
    gtk_box_append(GTK_BOX(self->editors), editor);
    return editor;
}

static void reveal(RfListRow *self, guint most)
{
    guint count = MIN(most, self->unshown->len);
    for (guint i = 0; i < count; i++)
        add_editor(self, &g_array_index(self->unshown, RfEntry, i));
    if (count)
        g_array_remove_range(self->unshown, 0, count);
}

static void show_more(RfListRow *self)
{
    self->most_shown += EDITORS_AT_A_TIME;
    reveal(self, EDITORS_AT_A_TIME);
    update_buttons(self);
}

static void add_entry(GtkWidget *widget, const char *action, GVariant *parameter)
{
    reveal(RF_LIST_ROW(widget), G_MAXUINT);
    GtkWidget *editor = add_editor(RF_LIST_ROW(widget), NULL);
    update_buttons(RF_LIST_ROW(widget));
    gtk_widget_child_focus(editor, GTK_DIR_TAB_FORWARD);
}

static void accept_proposal(GtkWidget *widget, const char *action, GVariant *index)
{
    RfListRow *self = RF_LIST_ROW(widget);
    reveal(self, G_MAXUINT);
    GtkWidget *last = gtk_widget_get_last_child(self->editors);
    RfEntry entry;
    if (last && !rf_entry_editor_read(RF_ENTRY_EDITOR(last), &entry))
        gtk_box_remove(GTK_BOX(self->editors), last);
    add_editor(self, &g_array_index(self->keys, RfEntry, g_variant_get_uint32(index)));
    commit(self);
}

static void find_proposals(RfListRow *self)
{
    RfSession *session = rf_setting_row_session(RF_SETTING_ROW(self));
    gboolean changed = FALSE;
    for (RfSide side = RF_SIDE_FIRST; side <= RF_SIDE_SECOND; side++) {
        RfTable *table = rf_ref(rf_session_table(session, side));
        changed |= table != self->proposed_for[side];
        rf_unref(self->proposed_for[side]);
        self->proposed_for[side] = table;
    }
    if (!changed)
        return;
    g_clear_pointer(&self->keys, g_array_unref);
    if (self->proposed_for[0] && self->proposed_for[1])
        self->keys = rf_matches_propose(self->proposed_for[0], self->proposed_for[1]);
}

static void show_proposals(RfListRow *self)
{
    find_proposals(self);
    rf_widget_remove_children(self->proposals);
    for (guint i = 0; self->keys && i < self->keys->len; i++) {
        const RfEntry *keys = &g_array_index(self->keys, RfEntry, i);
        if (has_entry(self, keys->name))
            continue;
        if (!gtk_widget_get_first_child(self->proposals))
            gtk_box_append(GTK_BOX(self->proposals), rf_label_new(_("Suggested"), "aside"));
        g_autofree char *text = g_strdup_printf("%s = %s", keys->name, keys->value);
        GtkWidget *button =
            g_object_new(GTK_TYPE_BUTTON, "child", rf_label_new(text, NULL), "halign", GTK_ALIGN_START,
                         "action-target", g_variant_new_uint32(i), "action-name", "list.accept", NULL);
        gtk_widget_add_css_class(button, "proposal");
        rf_widget_set_label(button, text);
        gtk_box_append(GTK_BOX(self->proposals), button);
    }
    gtk_widget_set_visible(self->proposals, gtk_widget_get_first_child(self->proposals) != NULL);
}

static void rf_list_row_build(RfSettingRow *row)
{
    RfListRow *self = RF_LIST_ROW(row);
    GtkWidget *add = rf_add_button_new(_("Add"));
    gtk_actionable_set_action_name(GTK_ACTIONABLE(add), "list.add");
    rf_setting_row_add_beside(row, add);
    self->editors = gtk_box_new(GTK_ORIENTATION_VERTICAL, 6);
    rf_setting_row_add_below(row, self->editors);
    self->more = g_object_new(GTK_TYPE_BUTTON, "has-frame", FALSE, "halign", GTK_ALIGN_START, NULL);
    gtk_widget_add_css_class(self->more, "quiet");
    g_signal_connect_swapped(self->more, "clicked", G_CALLBACK(show_more), self);
    rf_setting_row_add_below(row, self->more);

    if (setting_of(self)->kind == RF_SETTING_JOIN_KEYS) {
        self->proposals = gtk_box_new(GTK_ORIENTATION_VERTICAL, 4);
        rf_setting_row_add_below(row, self->proposals);
        show_proposals(self);
        g_signal_connect_object(rf_setting_row_session(row), "previewed", G_CALLBACK(show_proposals), self,
                                G_CONNECT_SWAPPED);
    }
}

static void rf_list_row_load(RfSettingRow *row)
{
    RfListRow *self = RF_LIST_ROW(row);
    const RfSetting *setting = setting_of(self);
    g_autoptr(GArray) entries = rf_slot_entries(rf_setting_row_slot(row));
    rf_widget_remove_children(self->editors);
    g_array_set_size(self->unshown, 0);
    for (guint i = 0; i < entries->len; i++) {
        const RfEntry *entry = &g_array_index(entries, RfEntry, i);
        RfEntry copy = {g_strdup(entry->name), g_strdup(entry->value), entry->descending};
        g_array_append_val(self->unshown, copy);
    }
    reveal(self, self->most_shown);
    if (!entries->len && (setting->flags & RF_SETTING_REQUIRED || rf_setting_holds_formulas(setting)))
        add_editor(self, NULL);
    update_buttons(self);
}

static gboolean rf_list_row_store(RfSettingRow *row, GError **error)
{
    g_autoptr(GArray) entries = read_entries(RF_LIST_ROW(row), NULL);
    return rf_slot_set_entries(rf_setting_row_slot(row), entries, error);
}

static gboolean rf_list_row_check(RfSettingRow *row, gboolean failing)
{
    RfListRow *self = RF_LIST_ROW(row);
    g_autoptr(GPtrArray) editors = g_ptr_array_new();
    g_autoptr(GArray) entries = read_entries(self, editors);
    g_autoptr(GError) error = NULL;
    gboolean checks = failing && rf_setting_holds_formulas(setting_of(self));
    int at_fault = checks ? rf_setting_row_find_fault(row, entries, &error) : -1;
    for (guint i = 0; i < editors->len; i++)
        rf_entry_editor_show_fault(editors->pdata[i], error && (int)i == at_fault ? error->message : NULL);
    return at_fault >= 0 && (guint)at_fault < editors->len;
}

static void rf_list_row_finalize(GObject *object)
{
    RfListRow *self = RF_LIST_ROW(object);
    g_array_unref(self->unshown);
    g_clear_pointer(&self->keys, g_array_unref);
    rf_unref(self->proposed_for[0]);
    rf_unref(self->proposed_for[1]);
    G_OBJECT_CLASS(rf_list_row_parent_class)->finalize(object);
}

static void rf_list_row_class_init(RfListRowClass *class)
{
    RfSettingRowClass *row_class = RF_SETTING_ROW_CLASS(class);
    G_OBJECT_CLASS(class)->finalize = rf_list_row_finalize;
    row_class->build = rf_list_row_build;
    row_class->load = rf_list_row_load;
    row_class->store = rf_list_row_store;
    row_class->check = rf_list_row_check;
    gtk_widget_class_install_action(GTK_WIDGET_CLASS(class), "list.add", NULL, add_entry);
    gtk_widget_class_install_action(GTK_WIDGET_CLASS(class), "list.accept", "u", accept_proposal);
}

static void clear_entry(gpointer entry)
{
    g_free((char *)((RfEntry *)entry)->name);
    g_free((char *)((RfEntry *)entry)->value);
}

static void rf_list_row_init(RfListRow *self)
{
    self->most_shown = EDITORS_AT_A_TIME;
    self->unshown = g_array_new(FALSE, FALSE, sizeof(RfEntry));
    g_array_set_clear_func(self->unshown, clear_entry);
}
