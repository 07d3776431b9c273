#include "grid/row-list.h"

#define SPARE G_MAXUINT

typedef struct {
    GtkWidget *widget;
    gpointer parts;
    guint index;
} Row;

struct _RfRowList {
    RfScrolling parent_instance;
    RfMakeRow make;
    RfShowRow show;
    gpointer owner;
    GArray *rows;
    guint length;
    int row_height;
    guint refill;
};

G_DEFINE_FINAL_TYPE(RfRowList, rf_row_list, RF_TYPE_SCROLLING)

static Row *row_at(RfRowList *self, guint position)
{
    return &g_array_index(self->rows, Row, position);
}

static Row *find_row(RfRowList *self, guint index)
{
    for (guint i = 0; i < self->rows->len; i++)
        if (row_at(self, i)->index == index)
            return row_at(self, i);
    return NULL;
}

static void give_widget(RfRowList *self, guint index)
{
    if (!find_row(self, SPARE)) {
        GtkWidget *box = g_object_new(GTK_TYPE_BOX, "css-name", "row", "accessible-role",
                                      GTK_ACCESSIBLE_ROLE_LIST_ITEM, NULL);
        g_array_append_vals(self->rows, &(Row){box, self->make(self->owner, GTK_BOX(box)), SPARE}, 1);
        gtk_widget_set_parent(box, GTK_WIDGET(self));
    }
    Row *row = find_row(self, SPARE);
    row->index = index;
    gtk_widget_set_visible(row->widget, TRUE);
    self->show(self->owner, row->parts, index);
}

/* With one more at either end, for the focus to move to. */
static void find_view(RfRowList *self, guint *first, guint *end)
{
    gint64 top = rf_scrolling_offset(self, GTK_ORIENTATION_VERTICAL);
    *first = (guint)MAX(top / self->row_height - 1, 0);
    *end = (guint)MIN((top + gtk_widget_get_height(GTK_WIDGET(self))) / self->row_height + 2, self->length);
}

/* The row with the focus stays what it is, or typing would go on in another. */
static void fill(RfRowList *self)
{
    guint first, end;
    find_view(self, &first, &end);
    g_clear_handle_id(&self->refill, g_source_remove);
    for (guint i = 0; i < self->rows->len; i++) {
        Row *row = row_at(self, i);
        gboolean has_focus = row->widget == gtk_widget_get_focus_child(GTK_WIDGET(self));
        if (row->index >= self->length || ((row->index < first || row->index >= end) && !has_focus))
            row->index = SPARE;
    }
    for (guint index = first; index < end; index++)
        if (!find_row(self, index))
            give_widget(self, index);
    for (guint i = 0; i < self->rows->len; i++)
        gtk_widget_set_visible(row_at(self, i)->widget, row_at(self, i)->index != SPARE);
    gtk_widget_queue_resize(GTK_WIDGET(self));
}

static void configure(RfRowList *self)
{
    rf_scrolling_configure(self, GTK_ORIENTATION_VERTICAL, (double)self->length * self->row_height,
                           gtk_widget_get_height(GTK_WIDGET(self)), self->row_height);
}

void rf_row_list_set_length(RfRowList *self, guint length)
{
    self->length = length;
    if (length && !self->rows->len) {
        give_widget(self, 0);
        gtk_widget_measure(row_at(self, 0)->widget, GTK_ORIENTATION_VERTICAL, -1, NULL, &self->row_height,
                           NULL, NULL);
    }
    for (guint i = 0; i < self->rows->len; i++)
        row_at(self, i)->index = SPARE;
    configure(self);
    fill(self);
}

void rf_row_list_refresh(RfRowList *self, guint first, guint last)
{
    for (guint i = 0; i < self->rows->len; i++) {
        const Row *row = row_at(self, i);
        if (row->index != SPARE && row->index >= first && row->index <= last)
            self->show(self->owner, row->parts, row->index);
    }
}

void rf_row_list_reveal(RfRowList *self, guint index)
{
    double top = (double)index * self->row_height;
    gtk_adjustment_clamp_page(rf_scrolling_adjustment(self, GTK_ORIENTATION_VERTICAL), top,
                              top + self->row_height);
}

static void rf_row_list_set_focus_child(GtkWidget *widget, GtkWidget *child)
{
    RfRowList *self = RF_ROW_LIST(widget);
    GTK_WIDGET_CLASS(rf_row_list_parent_class)->set_focus_child(widget, child);
    for (guint i = 0; i < self->rows->len; i++)
        if (row_at(self, i)->widget == child && row_at(self, i)->index != SPARE)
            rf_row_list_reveal(self, row_at(self, i)->index);
}

/* By index, since keys can come quicker than new rows are given their places. */
static gboolean rf_row_list_focus(GtkWidget *widget, GtkDirectionType direction)
{
    RfRowList *self = RF_ROW_LIST(widget);
    GtkWidget *child = gtk_widget_get_focus_child(widget);
    gint64 index =
        (rf_scrolling_offset(self, GTK_ORIENTATION_VERTICAL) + self->row_height - 1) / self->row_height;
    gboolean across = direction == GTK_DIR_LEFT || direction == GTK_DIR_RIGHT;
    if (child && (gtk_widget_child_focus(child, direction) || across))
        return TRUE;
    for (guint i = 0; i < self->rows->len; i++)
        if (row_at(self, i)->widget == child)
            index = (gint64)row_at(self, i)->index +
                    (direction == GTK_DIR_UP || direction == GTK_DIR_TAB_BACKWARD ? -1 : 1);
    /* Tab would take too long to get past rows that are themselves the only stop. */
    gboolean tabs_out =
        child && gtk_widget_get_focusable(child) && direction != GTK_DIR_UP && direction != GTK_DIR_DOWN;
    if (index < 0 || index >= self->length || tabs_out)
        return FALSE;
    rf_row_list_reveal(self, (guint)index);
    const Row *row = find_row(self, (guint)index);
    return row && (gtk_widget_get_focusable(row->widget) ? gtk_widget_grab_focus(row->widget)
                                                         : gtk_widget_child_focus(row->widget, direction));
}

static gboolean refill(gpointer list)
{
    RF_ROW_LIST(list)->refill = 0;
    fill(list);
    return G_SOURCE_REMOVE;
}

static void rf_row_list_size_allocate(GtkWidget *widget, int width, int height, int baseline)
{
    RfRowList *self = RF_ROW_LIST(widget);
    configure(self);
    for (guint i = 0; i < self->rows->len; i++) {
        const Row *row = row_at(self, i);
        gint64 top =
            (gint64)row->index * self->row_height - rf_scrolling_offset(self, GTK_ORIENTATION_VERTICAL);
        GtkAllocation place = {0,
                               (int)CLAMP(top, -3 * (gint64)self->row_height, height + 2 * self->row_height)};
        if (row->index == SPARE)
            continue;
        gtk_widget_measure(row->widget, GTK_ORIENTATION_HORIZONTAL, -1, &place.width, NULL, NULL, NULL);
        gtk_widget_measure(row->widget, GTK_ORIENTATION_VERTICAL, -1, &place.height, NULL, NULL, NULL);
        place.width = MAX(place.width, width);
        place.height = MAX(place.height, self->row_height);
        gtk_widget_size_allocate(row->widget, &place, -1);
    }
    /* Rows cannot be changed while they are being laid out. */
    guint first, end;
    find_view(self, &first, &end);
    if (first < end && !(find_row(self, first) && find_row(self, end - 1)) && !self->refill)
        self->refill = g_idle_add_full(G_PRIORITY_DEFAULT, refill, self, NULL);
}

static void rf_row_list_scrolled(RfScrolling *scrolling)
{
    fill(RF_ROW_LIST(scrolling));
}

static void rf_row_list_dispose(GObject *object)
{
    RfRowList *self = RF_ROW_LIST(object);
    self->length = 0;
    g_clear_handle_id(&self->refill, g_source_remove);
    g_autoptr(GArray) rows = g_array_copy(self->rows);
    g_array_set_size(self->rows, 0);
    rf_widget_remove_children(self);
    for (guint i = 0; i < rows->len; i++)
        g_free(g_array_index(rows, Row, i).parts);
    G_OBJECT_CLASS(rf_row_list_parent_class)->dispose(object);
}

static void rf_row_list_finalize(GObject *object)
{
    g_array_unref(RF_ROW_LIST(object)->rows);
    G_OBJECT_CLASS(rf_row_list_parent_class)->finalize(object);
}

static void rf_row_list_class_init(RfRowListClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = rf_row_list_dispose;
    G_OBJECT_CLASS(class)->finalize = rf_row_list_finalize;
    RF_SCROLLING_CLASS(class)->scrolled = rf_row_list_scrolled;
    widget_class->size_allocate = rf_row_list_size_allocate;
    widget_class->focus = rf_row_list_focus;
    widget_class->set_focus_child = rf_row_list_set_focus_child;
    gtk_widget_class_set_css_name(widget_class, "rowlist");
    gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_LIST);
}

static void rf_row_list_init(RfRowList *self)
{
    self->rows = g_array_new(FALSE, FALSE, sizeof(Row));
    self->row_height = 1;
}

RfRowList *rf_row_list_new(const char *label, RfMakeRow make, RfShowRow show, gpointer owner)
{
    RfRowList *self = g_object_new(RF_TYPE_ROW_LIST, NULL);
    self->make = make;
    self->show = show;
    self->owner = owner;
    rf_widget_set_label(self, label);
    return self;
}

GtkWidget *rf_row_list_wrap(RfRowList *self)
{
    return g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", self, "vexpand", TRUE, "hscrollbar-policy",
                        GTK_POLICY_NEVER, NULL);
}
