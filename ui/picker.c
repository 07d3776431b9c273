#include "picker.h"

#include "model/cells.h"
#include "model/wording.h"

#include <glib/gi18n.h>

/* Rows are widgets, so a long list is cut short, and narrowed by searching. */
#define MOST_ROWS 100
#define MOST_UNSEARCHED 8
#define ROWS_TALLIED 20000

typedef enum {
    RANK_EXACT,
    RANK_START,
    RANK_TITLE,
    RANK_ELSEWHERE,
    N_RANKS,
} Rank;

struct _RfPicker {
    GtkPopover parent_instance;
    GtkWidget *search;
    GtkWidget *scroller;
    GtkListBox *list;
    GtkWidget *remark;
    GtkWidget *bulk;

    gboolean multiple;
    gboolean allows_other;
    gboolean keeps_search;
    char *query;
    GStringChunk *strings;
    GArray *found[N_RANKS]; /* of RfPickerItem */
    guint n_offered;
};

G_DEFINE_FINAL_TYPE(RfPicker, rf_picker, GTK_TYPE_POPOVER)

enum {
    FILL,
    PICKED,
    TOGGLED,
    N_SIGNALS
};

static guint signals[N_SIGNALS];

static Rank rank_item(const char *query, const RfPickerItem *item)
{
    if (!*query)
        return RANK_START;
    g_autofree char *title = g_utf8_casefold(item->title, -1);
    const char *at = strstr(title, query);
    if (g_str_equal(title, query) || g_strcmp0(item->value, query) == 0)
        return RANK_EXACT;
    if (at)
        return at == title ? RANK_START : RANK_TITLE;
    gboolean has_words = g_unichar_isalnum(g_utf8_get_char(query));
    if (has_words && item->keywords && g_str_match_string(query, item->keywords, TRUE))
        return RANK_ELSEWHERE;
    return N_RANKS;
}

void rf_picker_add(RfPicker *self, const RfPickerItem *item)
{
    Rank rank = rank_item(self->query, item);
    self->n_offered++;
    if (rank == N_RANKS)
        return;

    RfPickerItem copy = *item;
    const char **texts[] = {&copy.value, &copy.title, &copy.detail, &copy.subtitle, &copy.group};
    for (guint i = 0; i < G_N_ELEMENTS(texts); i++)
        if (*texts[i])
            *texts[i] = g_string_chunk_insert(self->strings, *texts[i]);
    g_array_append_val(self->found[rank], copy);
}

void rf_picker_add_columns(RfPicker *self, RfTable *table, GHashTable *checked)
{
    for (guint i = 0; table && i < rf_schema_length(table->schema); i++) {
        const RfField *field = rf_schema_field(table->schema, i);
        rf_picker_add(self,
                      &(RfPickerItem){field->name, field->name, rf_word_type(field->type),
                                      .checked = checked && g_hash_table_contains(checked, field->name)});
    }
}

void rf_picker_add_values(RfPicker *self, RfTable *table, const char *column)
{
    guint index;
    if (!rf_cells_field(table, column, &index))
        return;
    g_autoptr(GHashTable) tally = rf_cells_tally(table, index, ROWS_TALLIED);
    g_autoptr(GPtrArray) values = rf_cells_commonest(tally);
    for (guint i = 0; i < values->len; i++) {
        const char *value = values->pdata[i];
        double count = GPOINTER_TO_UINT(g_hash_table_lookup(tally, value));
        double percent = 100 * count / (double)MIN(table->n_rows, ROWS_TALLIED);
        g_autofree char *share = percent < 1 ? g_strdup("<1%") : g_strdup_printf("%.0f%%", percent);
        rf_picker_add(self, &(RfPickerItem){value, value, share});
    }
}

static GtkWidget *new_row_text(const RfPickerItem *item)
{
    g_autofree char *title = rf_word_one_line(rf_text(item->title), 200);
    GtkWidget *texts = g_object_new(GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "hexpand", TRUE,
                                    "valign", GTK_ALIGN_CENTER, NULL);
    GtkWidget *label = rf_label_new(title, NULL);
    gtk_label_set_max_width_chars(GTK_LABEL(label), 36);
    gtk_box_append(GTK_BOX(texts), label);
    if (item->subtitle) {
        GtkWidget *subtitle = rf_label_new(item->subtitle, "aside");
        g_object_set(subtitle, "width-chars", 50, "max-width-chars", 50, NULL);
        gtk_widget_set_tooltip_text(texts, item->subtitle);
        gtk_box_append(GTK_BOX(texts), subtitle);
    }
    return texts;
}

static void add_row(RfPicker *self, const RfPickerItem *item, const char *heading)
{
    GtkWidget *row = gtk_list_box_row_new();
    GtkBox *box = GTK_BOX(gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 9));
    if (self->multiple) {
        GtkWidget *check = g_object_new(GTK_TYPE_CHECK_BUTTON, "active", item->checked, "can-target", FALSE,
                                        "can-focus", FALSE, NULL);
        gtk_box_append(box, check);
        g_object_set_data(G_OBJECT(row), "check", check);
    }
    if (item->icon)
        gtk_box_append(box, rf_step_icon_new(item->icon));
    gtk_box_append(box, new_row_text(item));
    if (item->checked && !self->multiple)
        gtk_box_append(box, gtk_image_new_from_icon_name("object-select-symbolic"));
    if (item->detail) {
        GtkWidget *detail = gtk_label_new(item->detail);
        gtk_widget_add_css_class(detail, "aside");
        gtk_box_append(box, detail);
    }

    gtk_list_box_row_set_child(GTK_LIST_BOX_ROW(row), GTK_WIDGET(box));
    rf_widget_set_label(row, item->title);
    g_object_set_data_full(G_OBJECT(row), "value", g_strdup(item->value), g_free);
    g_object_set_data_full(G_OBJECT(row), "heading", g_strdup(heading), g_free);
    gtk_list_box_append(self->list, row);
}

static void update_heading(GtkListBoxRow *row, GtkListBoxRow *before, gpointer data)
{
    const char *heading = g_object_get_data(G_OBJECT(row), "heading");
    if (heading && !gtk_list_box_row_get_header(row))
        gtk_list_box_row_set_header(row, rf_label_new(heading, "list-heading"));
}

static guint add_rows(RfPicker *self)
{
    guint count = 0;
    const char *group = NULL;
    for (Rank rank = 0; rank < N_RANKS; rank++) {
        for (guint i = 0; i < self->found[rank]->len; i++) {
            const RfPickerItem *item = &g_array_index(self->found[rank], RfPickerItem, i);
            if (count++ < MOST_ROWS)
                add_row(self, item, !*self->query && g_strcmp0(group, item->group) ? item->group : NULL);
            group = item->group;
        }
    }
    return count;
}

static void fill(RfPicker *self)
{
    const char *typed = gtk_editable_get_text(GTK_EDITABLE(self->search));
    g_free(self->query);
    self->query = g_utf8_casefold(typed, -1);
    self->n_offered = 0;
    g_string_chunk_clear(self->strings);
    for (Rank rank = 0; rank < N_RANKS; rank++)
        g_array_set_size(self->found[rank], 0);
    rf_list_box_clear(self->list);

    g_signal_emit(self, signals[FILL], 0);
    guint count = add_rows(self);
    gboolean has_other = self->allows_other && *typed && !self->found[RANK_EXACT]->len;
    if (has_other) {
        g_autofree char *title = g_strdup_printf(_("Use “%s”"), typed);
        add_row(self, &(RfPickerItem){typed, title}, NULL);
    }
    if (*typed)
        gtk_list_box_select_row(self->list, gtk_list_box_get_row_at_index(self->list, 0));

    g_autofree char *hidden = rf_word_number(MAX(count, MOST_ROWS) - MOST_ROWS);
    g_autofree char *more = g_strdup_printf(_("Search to find %s more"), hidden);
    const char *none = *typed ? _("Nothing found") : _("Nothing to pick from yet");
    rf_label_show(self->remark, count > MOST_ROWS ? more : count || has_other ? NULL : none);
    gtk_widget_set_visible(self->scroller, count || has_other);
    gtk_widget_set_visible(self->search, self->keeps_search || self->n_offered > MOST_UNSEARCHED || *typed);
}

static void on_search_changed(RfPicker *self)
{
    if (gtk_widget_get_visible(GTK_WIDGET(self)))
        fill(self);
}

void rf_picker_retry(RfPicker *self)
{
    if (self->n_offered <= 1)
        on_search_changed(self);
}

static void on_row_activated(RfPicker *self, GtkListBoxRow *row)
{
    g_autoptr(RfPicker) held = g_object_ref(self);
    g_autofree char *value = g_strdup(g_object_get_data(G_OBJECT(row), "value"));
    GtkCheckButton *check = g_object_get_data(G_OBJECT(row), "check");
    if (check) {
        gboolean on = !gtk_check_button_get_active(check);
        gtk_check_button_set_active(check, on);
        g_signal_emit(held, signals[TOGGLED], 0, (char *[]){value, NULL}, on);
        gtk_editable_select_region(GTK_EDITABLE(self->search), 0, -1);
    } else {
        gtk_popover_popdown(GTK_POPOVER(self));
        g_signal_emit(held, signals[PICKED], 0, value);
    }
}

static void toggle_all(GtkWidget *widget, const char *action, GVariant *parameter)
{
    RfPicker *self = RF_PICKER(widget);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (Rank rank = 0; rank < N_RANKS; rank++)
        for (guint i = 0; i < self->found[rank]->len; i++)
            g_strv_builder_add(builder, g_array_index(self->found[rank], RfPickerItem, i).value);
    g_auto(GStrv) values = g_strv_builder_end(builder);
    g_signal_emit(self, signals[TOGGLED], 0, values, g_str_equal(action, "picker.all"));
    fill(self);
}

static void on_search_activated(RfPicker *self)
{
    GtkListBoxRow *row = gtk_list_box_get_selected_row(self->list);
    if (row)
        on_row_activated(self, row);
}

/* The arrows move through the list while the focus stays where one types. */
static gboolean on_search_key(RfPicker *self, guint key)
{
    if (key != GDK_KEY_Down && key != GDK_KEY_Up)
        return FALSE;
    GtkListBoxRow *row = gtk_list_box_get_selected_row(self->list);
    int index = row ? gtk_list_box_row_get_index(row) + (key == GDK_KEY_Down ? 1 : -1) : 0;
    graphene_rect_t bounds;
    row = gtk_list_box_get_row_at_index(self->list, MAX(index, 0));
    if (row && gtk_widget_compute_bounds(GTK_WIDGET(row), GTK_WIDGET(self->list), &bounds)) {
        gtk_list_box_select_row(self->list, row);
        gtk_adjustment_clamp_page(gtk_scrolled_window_get_vadjustment(GTK_SCROLLED_WINDOW(self->scroller)),
                                  bounds.origin.y, bounds.origin.y + bounds.size.height);
    }
    return TRUE;
}

static void rf_picker_show(GtkWidget *widget)
{
    RfPicker *self = RF_PICKER(widget);
    gtk_editable_set_text(GTK_EDITABLE(self->search), "");
    fill(self);
    GTK_WIDGET_CLASS(rf_picker_parent_class)->show(widget);
    if (gtk_widget_get_visible(self->search))
        gtk_widget_grab_focus(self->search);
}

static void rf_picker_finalize(GObject *object)
{
    RfPicker *self = RF_PICKER(object);
    g_free(self->query);
    g_string_chunk_free(self->strings);
    for (Rank rank = 0; rank < N_RANKS; rank++)
        g_array_unref(self->found[rank]);
    G_OBJECT_CLASS(rf_picker_parent_class)->finalize(object);
}

static void rf_picker_class_init(RfPickerClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->finalize = rf_picker_finalize;
    widget_class->show = rf_picker_show;

    signals[FILL] =
        g_signal_new("fill", RF_TYPE_PICKER, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
    signals[PICKED] = g_signal_new("picked", RF_TYPE_PICKER, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                   G_TYPE_NONE, 1, G_TYPE_STRING);
    signals[TOGGLED] = g_signal_new("toggled", RF_TYPE_PICKER, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                    G_TYPE_NONE, 2, G_TYPE_STRV, G_TYPE_BOOLEAN);

    gtk_widget_class_install_action(widget_class, "picker.all", NULL, toggle_all);
    gtk_widget_class_install_action(widget_class, "picker.none", NULL, toggle_all);
    gtk_widget_class_set_template_from_resource(widget_class, RF_RESOURCES "/ui/picker.ui");
    gtk_widget_class_bind_template_child(widget_class, RfPicker, search);
    gtk_widget_class_bind_template_child(widget_class, RfPicker, scroller);
    gtk_widget_class_bind_template_child(widget_class, RfPicker, list);
    gtk_widget_class_bind_template_child(widget_class, RfPicker, remark);
    gtk_widget_class_bind_template_child(widget_class, RfPicker, bulk);
    gtk_widget_class_bind_template_callback(widget_class, on_search_changed);
    gtk_widget_class_bind_template_callback(widget_class, gtk_popover_popdown);
    gtk_widget_class_bind_template_callback(widget_class, on_search_activated);
    gtk_widget_class_bind_template_callback(widget_class, on_search_key);
    gtk_widget_class_bind_template_callback(widget_class, on_row_activated);
}

static void rf_picker_init(RfPicker *self)
{
    self->strings = g_string_chunk_new(1024);
    for (Rank rank = 0; rank < N_RANKS; rank++)
        self->found[rank] = g_array_new(FALSE, FALSE, sizeof(RfPickerItem));
    gtk_widget_init_template(GTK_WIDGET(self));
    gtk_list_box_set_header_func(self->list, update_heading, NULL, NULL);
}

RfPicker *rf_picker_new(void)
{
    return g_object_new(RF_TYPE_PICKER, NULL);
}

void rf_picker_set_multiple(RfPicker *self)
{
    self->multiple = TRUE;
    gtk_widget_set_visible(self->bulk, TRUE);
}

void rf_picker_keep_search(RfPicker *self)
{
    self->keeps_search = TRUE;
}

void rf_picker_allow_other(RfPicker *self)
{
    self->allows_other = self->keeps_search = TRUE;
    g_object_set(self->search, "placeholder-text", _("Search or type"), NULL);
}

GtkWidget *rf_picker_button_new(RfPicker *picker, const char *label, GtkWidget **shown)
{
    *shown = rf_label_new(NULL, NULL);
    gtk_widget_set_hexpand(*shown, TRUE);
    GtkWidget *button = g_object_new(GTK_TYPE_MENU_BUTTON, "always-show-arrow", TRUE, "child", *shown,
                                     "popover", picker, "hexpand", TRUE, NULL);
    gtk_widget_set_halign(gtk_widget_get_parent(*shown), GTK_ALIGN_FILL);
    gtk_widget_add_css_class(button, "pick");
    rf_widget_set_label(button, label);
    return button;
}
