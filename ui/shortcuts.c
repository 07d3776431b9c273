/* Every key of the editor. One table gives both the accelerators and the window that lists them. */

#include "shortcuts.h"

#include <glib/gi18n.h>

typedef struct {
    const char *title;
    const char *keys;   /* alternatives, with spaces between them; NULL if the title heads a group */
    const char *action; /* NULL where a widget binds the keys itself */
} Shortcut;

static const Shortcut shortcuts[] = {
    {N_("Flows")},
    {N_("New flow"), "<Control>n", "app.new"},
    {N_("Open a flow or a data file"), "<Control>o", "win.open"},
    {N_("Save"), "<Control>s", "win.save"},
    {N_("Save as"), "<Control><Shift>s", "win.save-as"},
    {N_("Undo"), "<Control>z", "win.undo"},
    {N_("Redo"), "<Control><Shift>z <Control>y", "win.redo"},
    {N_("Flow settings"), "<Control>comma", "win.flow-settings"},

    {N_("Steps")},
    {N_("Add a step after the selected one"), "<Control>k", "win.add-step"},
    {N_("Rename"), "F2", "win.rename"},
    {N_("Duplicate"), "<Control>d", "win.duplicate"},
    {N_("New sample"), "<Control>m", "win.new-sample"},
    {N_("Persist"), "<Control>p", "win.persist"},
    {N_("Extract to a sub-flow"), "<Control>g", "win.extract"},

    {N_("Runs")},
    {N_("Run"), "<Control>r F5", "win.run"},
    {N_("Full refresh"), "<Control><Shift>r", "win.full-refresh"},
    {N_("Cancel the run"), "<Control>period", "win.cancel-run"},
    {N_("Schedule"), "<Control><Shift>t", "win.schedule"},
    {N_("Reports"), "<Control><Shift>e", "win.reports"},

    {N_("Canvas")},
    {N_("Select a neighbouring step"), "Left Right Up Down"},
    {N_("Add a neighbour to the selection"), "<Control>Left <Control>Right"},
    {N_("Select each link into the step"), "l"},
    {N_("Add a step next, or on the selected link"), "Insert"},
    {N_("Select nothing"), "Escape"},
    {N_("Show the menu"), "<Shift>F10"},
    {N_("Scroll"), "<Alt>Left <Alt>Right"},
    {N_("Find a step"), "<Control><Shift>f", "win.find-step"},
    {N_("Add a note"), "<Control><Shift>n", "win.add-note"},
    {N_("Arrange"), "<Control><Shift>a", "win.arrange"},
    {N_("Export as a picture"), "<Control><Shift>x", "win.export-picture::png"},
    {N_("Move the selected steps"), "<Shift>Left <Shift>Right"},
    {N_("Go to the step’s settings"), "Return"},
    {N_("Select all steps"), "<Control>a"},
    {N_("Cut"), "<Control>x"},
    {N_("Copy"), "<Control>c"},
    {N_("Paste steps or spreadsheet cells"), "<Control>v"},
    {N_("Delete the selected steps or link"), "Delete"},
    {N_("Zoom in"), "<Control>plus <Control>equal", "win.zoom-in"},
    {N_("Zoom out"), "<Control>minus", "win.zoom-out"},
    {N_("Real size"), "<Control>0", "win.zoom-reset"},
    {N_("Fit the flow"), "<Control>9", "win.zoom-fit"},

    {N_("Grid")},
    {N_("Move the cursor"), "Left Right Up Down"},
    {N_("Go to the first or the last cell"), "<Control>Home <Control>End"},
    {N_("Extend the selection"), "<Shift>Right <Shift>Down"},
    {N_("Select all cells"), "<Control>a"},
    {N_("Copy the selected cells"), "<Control>c"},
    {N_("From the first row, go to the chart and the name"), "Up"},
    {N_("Offer steps for the cell, the bar or the column"), "Return"},
    {N_("Find a column or a value"), "<Control>f"},
    {N_("Narrow or widen the column"), "<Alt>Left <Alt>Right"},

    {N_("Window")},
    {N_("Go to the next panel"), "F6", "win.next-panel"},
    {N_("Go to the previous panel"), "<Shift>F6", "win.previous-panel"},
    {N_("Show the data"), "<Alt>1", "win.show-tab::data"},
    {N_("Show the profile"), "<Alt>2", "win.show-tab::profile"},
    {N_("Show the run’s details"), "<Alt>3", "win.show-tab::run"},
    {N_("Main menu"), "F10"},
    {N_("Preferences"), "<Control><Shift>p", "win.preferences"},
    {N_("Keyboard shortcuts"), "<Control>question F1", "app.shortcuts"},
    {N_("Close the window"), "<Control>w", "window.close"},
    {N_("Quit"), "<Control>q", "app.quit"},
};

void rf_shortcuts_install(GtkApplication *application)
{
    for (const Shortcut *each = shortcuts; each < shortcuts + G_N_ELEMENTS(shortcuts); each++) {
        g_auto(GStrv) keys = each->action ? g_strsplit(each->keys, " ", -1) : NULL;
        if (keys)
            gtk_application_set_accels_for_action(application, each->action, (const char *const *)keys);
    }
}

/* "Ctrl+R, F5" */
static char *spell(const char *keys)
{
    g_auto(GStrv) each = g_strsplit(keys, " ", -1);
    for (GStrv key = each; *key; key++) {
        guint value = 0;
        GdkModifierType held = 0;
        gtk_accelerator_parse(*key, &value, &held);
        g_free(*key);
        *key = gtk_accelerator_get_label(value, held);
    }
    return g_strjoinv(", ", each);
}

static GtkWidget *new_row(const Shortcut *shortcut)
{
    AdwActionRow *row =
        g_object_new(ADW_TYPE_ACTION_ROW, "use-markup", FALSE, "title", _(shortcut->title), NULL);
    GtkWidget *keys = gtk_shortcut_label_new(shortcut->keys);
    g_autofree char *spelled = spell(shortcut->keys);
    gtk_widget_set_valign(keys, GTK_ALIGN_CENTER);
    adw_action_row_add_suffix(row, keys);
    gtk_accessible_update_property(GTK_ACCESSIBLE(row), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, spelled, -1);
    return GTK_WIDGET(row);
}

/* libadwaita leaves it without a name. */
static void name_search_button(GtkWidget *widget)
{
    if (GTK_IS_TOGGLE_BUTTON(widget) && gtk_button_get_icon_name(GTK_BUTTON(widget)))
        rf_widget_set_label(widget, _("Search"));
    for (GtkWidget *child = gtk_widget_get_first_child(widget); child;
         child = gtk_widget_get_next_sibling(child))
        name_search_button(child);
}

/* A GtkShortcutsWindow neither scrolls on a small screen nor takes the focus for a screen reader. */
void rf_shortcuts_show(GtkWindow *parent)
{
    AdwPreferencesWindow *window =
        g_object_new(ADW_TYPE_PREFERENCES_WINDOW, "title", _("Keyboard Shortcuts"), "transient-for", parent,
                     "destroy-with-parent", TRUE, "default-width", 620, "default-height", 600, NULL);
    AdwPreferencesPage *page =
        g_object_new(ADW_TYPE_PREFERENCES_PAGE, "title", _("Keyboard Shortcuts"), NULL);
    AdwPreferencesGroup *group = NULL;
    for (const Shortcut *each = shortcuts; each < shortcuts + G_N_ELEMENTS(shortcuts); each++) {
        if (each->keys) {
            adw_preferences_group_add(group, new_row(each));
        } else {
            g_autofree char *title = g_markup_escape_text(_(each->title), -1);
            group = g_object_new(ADW_TYPE_PREFERENCES_GROUP, "title", title, NULL);
            adw_preferences_page_add(page, group);
        }
    }
    gtk_widget_add_css_class(GTK_WIDGET(page), "shortcut-list");
    name_search_button(GTK_WIDGET(window));
    adw_preferences_window_add(window, page);
    gtk_window_present(GTK_WINDOW(window));
}
