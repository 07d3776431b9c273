#include "grid/offer-menu.h"

#include "model/translation.h"

#include <glib/gi18n.h>

/* An offer that the pointer merely crosses is not tried. */
#define PAUSE_MS 100
#define HINT _("Point at a step to see what it would do.")
#define MARGIN 4

enum {
    ROWS,
    COLUMN,
    TYPES,
    N_SECTIONS
};

struct _RfOfferMenu {
    GtkBox parent_instance;
    RfSession *session;
    GtkWidget *sections[N_SECTIONS];
    GtkWidget *effect;
    RfOffer *pointed; /* its item keeps it */
    guint pause;
    GCancellable *trial;
    graphene_rect_t place;
    GtkEventController *watcher; /* of the whole window, while this is in it */
};

G_DEFINE_FINAL_TYPE(RfOfferMenu, rf_offer_menu, GTK_TYPE_BOX)

static RfOfferMenu *menu_of(gpointer widget)
{
    return RF_OFFER_MENU(gtk_widget_get_ancestor(widget, RF_TYPE_OFFER_MENU));
}

static void on_tried(gpointer owner, gpointer result, const GError *error)
{
    RfOfferMenu *self = owner;
    const RfTrial *trial = result;
    rf_label_show(self->effect, trial ? trial->sentence : error ? rf_translated(error->message) : HINT);
    g_signal_emit_by_name(self, "tried", trial);
}

static void try_pointed(gpointer data)
{
    RfOfferMenu *self = data;
    self->pause = 0;
    rf_session_try_offer(self->session, self->pointed, &self->trial, on_tried, self);
}

static void stop_trying(RfOfferMenu *self)
{
    g_clear_handle_id(&self->pause, g_source_remove);
    rf_background_stop(&self->trial);
}

static void point_nowhere(RfOfferMenu *self)
{
    stop_trying(self);
    rf_label_show(self->effect, HINT);
    g_signal_emit_by_name(self, "tried", NULL);
}

static void close_menu(RfOfferMenu *self)
{
    gtk_widget_set_visible(GTK_WIDGET(self), FALSE);
}

static void point_at(GtkWidget *item)
{
    RfOfferMenu *self = menu_of(item);
    if (!gtk_widget_get_mapped(GTK_WIDGET(self)))
        return;
    stop_trying(self);
    self->pointed = g_object_get_data(G_OBJECT(item), "offer");
    if (rf_offer_is_ready(self->pointed))
        self->pause = g_timeout_add_once(PAUSE_MS, try_pointed, self);
    if (!self->pause)
        g_signal_emit_by_name(self, "tried", NULL);
    rf_label_show(self->effect, self->pause ? _("Trying…") : _("Type a new value, then press Enter."));
}

static void on_typed(GtkWidget *item, GtkEditable *entry)
{
    rf_offer_set_typed(g_object_get_data(G_OBJECT(item), "offer"), gtk_editable_get_text(entry));
    point_at(item);
}

static void take(GtkWidget *item)
{
    g_autoptr(RfSession) session = g_object_ref(menu_of(item)->session);
    g_autoptr(RfOffer) offer = rf_ref(g_object_get_data(G_OBJECT(item), "offer"));
    close_menu(menu_of(item));
    rf_session_take_offer(session, offer);
}

static GtkWidget *new_button(const char *label)
{
    GtkWidget *button = gtk_button_new_with_label(label);
    gtk_button_set_has_frame(GTK_BUTTON(button), FALSE);
    gtk_label_set_xalign(GTK_LABEL(gtk_button_get_child(GTK_BUTTON(button))), 0);
    return button;
}

/* The button of an offer that needs a value leads to its entry until that has been given. */
static void on_asking_clicked(GtkWidget *item)
{
    if (!rf_offer_is_ready(g_object_get_data(G_OBJECT(item), "offer")))
        gtk_widget_grab_focus(gtk_widget_get_last_child(item));
    else
        take(item);
}

static GtkWidget *new_asking_item(const RfOffer *offer)
{
    GtkWidget *item = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 3);
    GtkWidget *button = new_button(offer->label);
    GtkWidget *entry =
        g_object_new(GTK_TYPE_ENTRY, "text", offer->typed, "width-chars", 11, "max-width-chars", 11, NULL);
    /* The keyboard goes straight to the entry, where Enter does the same. */
    g_object_set(button, "hexpand", TRUE, "can-focus", FALSE, NULL);
    rf_widget_set_label(entry, offer->label);
    gtk_box_append(GTK_BOX(item), button);
    gtk_box_append(GTK_BOX(item), entry);
    g_signal_connect_swapped(button, "clicked", G_CALLBACK(on_asking_clicked), item);
    g_signal_connect_swapped(entry, "activate", G_CALLBACK(on_asking_clicked), item);
    g_signal_connect_swapped(entry, "changed", G_CALLBACK(on_typed), item);
    return item;
}

static void append(RfOfferMenu *self, int section, GtkWidget *item)
{
    gtk_box_append(GTK_BOX(self->sections[section]), item);
    gtk_widget_set_visible(self->sections[section], TRUE);
}

static void watch_entering(GtkWidget *item, GCallback entered, gpointer data)
{
    GtkEventController *watchers[] = {gtk_event_controller_motion_new(), gtk_event_controller_focus_new()};
    for (guint i = 0; i < G_N_ELEMENTS(watchers); i++) {
        g_signal_connect_swapped(watchers[i], "enter", entered, data);
        gtk_widget_add_controller(item, watchers[i]);
    }
}

static void add_offer(RfOfferMenu *self, RfOffer *offer, gboolean one_section)
{
    GtkWidget *item = offer->typed ? new_asking_item(offer) : new_button(offer->label);
    g_object_set_data_full(G_OBJECT(item), "offer", rf_ref(offer), rf_unref);
    if (!offer->typed)
        g_signal_connect(item, "clicked", G_CALLBACK(take), NULL);
    watch_entering(item, G_CALLBACK(point_at), item);
    append(self,
           offer->kind == RF_OFFER_CONVERT                  ? TYPES
           : one_section || offer->kind <= RF_OFFER_REPLACE ? ROWS
                                                            : COLUMN,
           item);
}

static void activate(GtkWidget *button, const char *action)
{
    close_menu(menu_of(button));
    gtk_widget_activate_action(g_object_get_data(G_OBJECT(button), "owner"), action, NULL);
}

void rf_offer_menu_add_action(RfOfferMenu *self, gboolean about_rows, const char *label, GtkWidget *owner,
                              const char *action)
{
    GtkWidget *button = new_button(label);
    g_object_set_data(G_OBJECT(button), "owner", owner);
    g_signal_connect(button, "clicked", G_CALLBACK(activate), (gpointer)action);
    watch_entering(button, G_CALLBACK(point_nowhere), self);
    append(self, about_rows ? ROWS : COLUMN, button);
}

static GtkWidget *new_heading(RfOfferMenu *self, const char *title)
{
    GtkWidget *line = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 0);
    GtkWidget *label = rf_label_new(title, "heading");
    GtkWidget *button = rf_icon_button_new("window-close-symbolic", _("Close"));
    g_object_set(label, "max-width-chars", 42, "hexpand", TRUE, NULL);
    /* The keyboard has Escape. */
    gtk_widget_set_can_focus(button, FALSE);
    g_signal_connect_swapped(button, "clicked", G_CALLBACK(close_menu), self);
    gtk_box_append(GTK_BOX(line), label);
    gtk_box_append(GTK_BOX(line), button);
    return line;
}

RfOfferMenu *rf_offer_menu_new(RfSession *session, const RfSpot *spot)
{
    static const char *const headings[N_SECTIONS] = {N_("Rows"), N_("Column"), N_("Change Type To")};
    RfOfferMenu *self =
        g_object_new(RF_TYPE_OFFER_MENU, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 3, NULL);
    GtkWidget *sections = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 9);
    g_autofree char *title = rf_word_spot(spot);
    self->session = g_object_ref(session);
    for (int i = 0; i < N_SECTIONS; i++) {
        self->sections[i] = g_object_new(GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "visible",
                                         FALSE, "hexpand", TRUE, NULL);
        gtk_box_append(GTK_BOX(self->sections[i]), rf_label_new(_(headings[i]), "list-heading"));
        gtk_box_append(GTK_BOX(sections), self->sections[i]);
    }
    /* Its size is fixed, or the items would move from under the pointer. */
    self->effect = rf_paragraph_new(HINT, "effect");
    g_object_set(self->effect, "lines", 2, "ellipsize", PANGO_ELLIPSIZE_END, "width-chars", 42,
                 "max-width-chars", 42, "yalign", 0.0, NULL);
    gtk_box_append(GTK_BOX(self), new_heading(self, title));
    gtk_box_append(GTK_BOX(self), sections);
    gtk_box_append(GTK_BOX(self), self->effect);
    gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_LABEL, _("Offers"),
                                   GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, title, -1);

    g_autoptr(GPtrArray) offers = rf_session_offer_place(session).from ? rf_offers_at(spot) : NULL;
    for (guint i = 0; offers && i < offers->len; i++)
        add_offer(self, offers->pdata[i], spot->kind == RF_SPOT_SHARE);
    gtk_widget_set_visible(self->effect, offers != NULL);
    return self;
}

static gboolean on_position_wanted(RfOfferMenu *self, GtkWidget *child, GdkRectangle *area,
                                   GtkWidget *overlay)
{
    if (child != GTK_WIDGET(self))
        return FALSE;
    gtk_widget_measure(child, GTK_ORIENTATION_HORIZONTAL, -1, NULL, &area->width, NULL, NULL);
    gtk_widget_measure(child, GTK_ORIENTATION_VERTICAL, area->width, NULL, &area->height, NULL, NULL);
    int left = (int)(self->place.origin.x + self->place.size.width / 2) - area->width / 2;
    area->x = MAX(MIN(left, gtk_widget_get_width(overlay) - area->width - MARGIN), MARGIN);
    area->y = MAX((int)self->place.origin.y - area->height - MARGIN, 0);
    return TRUE;
}

static gboolean is_under(RfOfferMenu *self, GdkEvent *event)
{
    GtkNative *window = gtk_widget_get_native(GTK_WIDGET(self));
    double x, y, left, top;
    gdk_event_get_position(event, &x, &y);
    gtk_native_get_surface_transform(window, &left, &top);
    GtkWidget *target = gtk_widget_pick(GTK_WIDGET(window), x - left, y - top, GTK_PICK_DEFAULT);
    return target && menu_of(target) == self;
}

static gboolean on_window_event(RfOfferMenu *self, GdkEvent *event)
{
    GdkEventType type = gdk_event_get_event_type(event);
    if (!gtk_widget_get_visible(GTK_WIDGET(self)))
        return FALSE;
    gboolean escapes = type == GDK_KEY_PRESS && gdk_key_event_get_keyval(event) == GDK_KEY_Escape;
    if (escapes || ((type == GDK_BUTTON_PRESS || type == GDK_TOUCH_BEGIN) && !is_under(self, event)))
        close_menu(self);
    return escapes;
}

void rf_offer_menu_open(RfOfferMenu *self, GtkOverlay *overlay, const graphene_rect_t *place,
                        gboolean take_focus)
{
    self->place = *place;
    self->watcher = gtk_event_controller_legacy_new();
    gtk_event_controller_set_propagation_phase(self->watcher, GTK_PHASE_CAPTURE);
    g_signal_connect_swapped(self->watcher, "event", G_CALLBACK(on_window_event), self);
    gtk_widget_add_controller(GTK_WIDGET(gtk_widget_get_root(GTK_WIDGET(overlay))), self->watcher);
    g_signal_connect_object(overlay, "get-child-position", G_CALLBACK(on_position_wanted), self,
                            G_CONNECT_SWAPPED);
    gtk_overlay_add_overlay(overlay, GTK_WIDGET(self));
    for (int i = 0; take_focus && i < N_SECTIONS; i++)
        for (GtkWidget *item = gtk_widget_get_first_child(self->sections[i]); item;
             item = gtk_widget_get_next_sibling(item))
            if (gtk_widget_child_focus(item, GTK_DIR_TAB_FORWARD))
                return;
}

/* The focus stays inside: Tab goes round, and an arrow stops at the edge. */
static gboolean rf_offer_menu_focus(GtkWidget *widget, GtkDirectionType direction)
{
    GtkWidgetClass *parent = GTK_WIDGET_CLASS(rf_offer_menu_parent_class);
    GtkWidget *sections = gtk_widget_get_focus_child(widget);
    if (parent->focus(widget, direction))
        return TRUE;
    if (sections && (direction == GTK_DIR_TAB_FORWARD || direction == GTK_DIR_TAB_BACKWARD)) {
        gtk_root_set_focus(gtk_widget_get_root(widget), NULL);
        parent->focus(widget, direction);
    }
    return sections != NULL;
}

static void rf_offer_menu_hide(GtkWidget *widget)
{
    g_signal_emit_by_name(widget, "closing");
    GTK_WIDGET_CLASS(rf_offer_menu_parent_class)->hide(widget);
    point_nowhere(RF_OFFER_MENU(widget));
}

static void rf_offer_menu_unroot(GtkWidget *widget)
{
    RfOfferMenu *self = RF_OFFER_MENU(widget);
    stop_trying(self);
    gtk_widget_remove_controller(GTK_WIDGET(gtk_widget_get_root(widget)), g_steal_pointer(&self->watcher));
    GTK_WIDGET_CLASS(rf_offer_menu_parent_class)->unroot(widget);
}

static void rf_offer_menu_finalize(GObject *object)
{
    g_object_unref(RF_OFFER_MENU(object)->session);
    G_OBJECT_CLASS(rf_offer_menu_parent_class)->finalize(object);
}

static void rf_offer_menu_class_init(RfOfferMenuClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->finalize = rf_offer_menu_finalize;
    widget_class->focus = rf_offer_menu_focus;
    widget_class->hide = rf_offer_menu_hide;
    widget_class->unroot = rf_offer_menu_unroot;
    gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
    g_signal_new("closing", RF_TYPE_OFFER_MENU, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
    g_signal_new("tried", RF_TYPE_OFFER_MENU, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
                 G_TYPE_POINTER);
}

static void rf_offer_menu_init(RfOfferMenu *self)
{
    GtkEventController *motion = gtk_event_controller_motion_new();
    g_signal_connect_swapped(motion, "leave", G_CALLBACK(point_nowhere), self);
    gtk_widget_add_controller(GTK_WIDGET(self), motion);
    gtk_widget_add_css_class(GTK_WIDGET(self), "offers");
}
