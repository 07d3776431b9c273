#include "grid/offer-menu.h"

/* An offer that the pointer merely crosses is not tried. */
#define PAUSE_MS 100
#define HINT "Point at a step to see what it would do."

enum {
    ROWS,
    COLUMN,
    TYPES,
    N_SECTIONS
};

struct _RfOfferMenu {
    GtkPopover parent_instance;
    RfSession *session;
    GtkWidget *sections[N_SECTIONS];
    GtkWidget *effect;
    RfOffer *pointed; /* its item keeps it */
    guint pause;
    GCancellable *trial;
};

G_DEFINE_FINAL_TYPE(RfOfferMenu, rf_offer_menu, GTK_TYPE_POPOVER)

static RfOfferMenu *menu_of(gpointer widget)
{
    return RF_OFFER_MENU(gtk_widget_get_ancestor(widget, RF_TYPE_OFFER_MENU));
}

static void on_tried(gpointer owner, gpointer sentence, const GError *error)
{
    RfOfferMenu *self = owner;
    rf_label_show(self->effect, sentence ? sentence : error ? error->message : HINT);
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

static void point_at(GtkWidget *item)
{
    RfOfferMenu *self = menu_of(item);
    stop_trying(self);
    self->pointed = g_object_get_data(G_OBJECT(item), "offer");
    if (rf_offer_is_ready(self->pointed))
        self->pause = g_timeout_add_once(PAUSE_MS, try_pointed, self);
    rf_label_show(self->effect, self->pause ? "Trying…" : "Type a new value, then press Enter.");
}

static void on_typed(GtkWidget *item, GtkEditable *entry)
{
    RfOffer *offer = g_object_get_data(G_OBJECT(item), "offer");
    g_free(offer->typed);
    offer->typed = g_strdup(gtk_editable_get_text(entry));
    point_at(item);
}

/* Closing the menu may free it and its offers. */
static void take(GtkWidget *item)
{
    g_autoptr(RfSession) session = g_object_ref(menu_of(item)->session);
    g_autoptr(RfOffer) offer = rf_ref(g_object_get_data(G_OBJECT(item), "offer"));
    gtk_popover_popdown(GTK_POPOVER(menu_of(item)));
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
        g_object_new(GTK_TYPE_ENTRY, "text", offer->typed, "width-chars", 9, "max-width-chars", 9, NULL);
    gtk_widget_set_hexpand(button, TRUE);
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

static void add_offer(RfOfferMenu *self, RfOffer *offer, gboolean one_section)
{
    GtkWidget *item = offer->typed ? new_asking_item(offer) : new_button(offer->label);
    GtkEventController *watchers[] = {gtk_event_controller_motion_new(), gtk_event_controller_focus_new()};
    g_object_set_data_full(G_OBJECT(item), "offer", rf_ref(offer), rf_unref);
    if (!offer->typed)
        g_signal_connect(item, "clicked", G_CALLBACK(take), NULL);
    for (guint i = 0; i < G_N_ELEMENTS(watchers); i++) {
        g_signal_connect_swapped(watchers[i], "enter", G_CALLBACK(point_at), item);
        gtk_widget_add_controller(item, watchers[i]);
    }
    append(self,
           offer->kind == RF_OFFER_CONVERT                  ? TYPES
           : one_section || offer->kind <= RF_OFFER_REPLACE ? ROWS
                                                            : COLUMN,
           item);
}

static void activate(GtkWidget *button, const char *action)
{
    GtkWidget *menu = GTK_WIDGET(menu_of(button));
    GtkWidget *parent = gtk_widget_get_parent(menu);
    gtk_popover_popdown(GTK_POPOVER(menu));
    gtk_widget_activate_action(parent, action, NULL);
}

void rf_offer_menu_add_action(RfOfferMenu *self, gboolean about_rows, const char *label, const char *action)
{
    GtkWidget *button = new_button(label);
    g_signal_connect(button, "clicked", G_CALLBACK(activate), (gpointer)action);
    append(self, about_rows ? ROWS : COLUMN, button);
}

RfOfferMenu *rf_offer_menu_new(RfSession *session, const RfSpot *spot)
{
    static const char *const headings[N_SECTIONS] = {"Rows", "Column", "Change Type To"};
    RfOfferMenu *self = g_object_new(RF_TYPE_OFFER_MENU, "position", GTK_POS_TOP, "has-arrow", FALSE, NULL);
    GtkWidget *content = gtk_box_new(GTK_ORIENTATION_VERTICAL, 3);
    GtkWidget *sections = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 9);
    g_autofree char *title = rf_word_spot(spot);
    GtkWidget *heading = rf_label_new(title, "heading");
    self->session = g_object_ref(session);
    for (int i = 0; i < N_SECTIONS; i++) {
        self->sections[i] = g_object_new(GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "visible",
                                         FALSE, "hexpand", TRUE, NULL);
        gtk_box_append(GTK_BOX(self->sections[i]), rf_label_new(headings[i], "list-heading"));
        gtk_box_append(GTK_BOX(sections), self->sections[i]);
    }
    /* Its size is fixed, or the items would move from under the pointer. */
    self->effect = rf_paragraph_new(HINT, "effect");
    g_object_set(self->effect, "lines", 2, "ellipsize", PANGO_ELLIPSIZE_END, "width-chars", 42,
                 "max-width-chars", 42, "yalign", 0.0, NULL);
    gtk_label_set_max_width_chars(GTK_LABEL(heading), 42);
    gtk_box_append(GTK_BOX(content), heading);
    gtk_box_append(GTK_BOX(content), sections);
    gtk_box_append(GTK_BOX(content), self->effect);
    gtk_popover_set_child(GTK_POPOVER(self), content);
    rf_widget_set_label(self, title);

    g_autoptr(GPtrArray) offers = rf_session_offer_place(session).from ? rf_offers_at(spot) : NULL;
    for (guint i = 0; offers && i < offers->len; i++)
        add_offer(self, offers->pdata[i], spot->kind == RF_SPOT_SHARE);
    gtk_widget_set_visible(self->effect, offers != NULL);
    return self;
}

static void rf_offer_menu_dispose(GObject *object)
{
    G_OBJECT_CLASS(rf_offer_menu_parent_class)->dispose(object);
    stop_trying(RF_OFFER_MENU(object));
    g_clear_object(&RF_OFFER_MENU(object)->session);
}

static void rf_offer_menu_class_init(RfOfferMenuClass *class)
{
    G_OBJECT_CLASS(class)->dispose = rf_offer_menu_dispose;
    gtk_widget_class_set_accessible_role(GTK_WIDGET_CLASS(class), GTK_ACCESSIBLE_ROLE_MENU);
}

static void rf_offer_menu_init(RfOfferMenu *self)
{
    gtk_widget_add_css_class(GTK_WIDGET(self), "offers");
    g_signal_connect(self, "closed", G_CALLBACK(stop_trying), NULL);
}
