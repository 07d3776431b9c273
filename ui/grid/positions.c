#include "grid/positions.h"

G_DECLARE_FINAL_TYPE(RfPositions, rf_positions, RF, POSITIONS, GObject)

struct _RfPositions {
    GObject parent_instance;
    guint count;
};

static GType get_item_type(GListModel *model)
{
    return G_TYPE_OBJECT;
}

static guint get_n_items(GListModel *model)
{
    return RF_POSITIONS(model)->count;
}

static gpointer get_item(GListModel *model, guint position)
{
    return position < get_n_items(model) ? g_object_new(G_TYPE_OBJECT, NULL) : NULL;
}

static void init_model(GListModelInterface *interface)
{
    interface->get_item_type = get_item_type;
    interface->get_n_items = get_n_items;
    interface->get_item = get_item;
}

G_DEFINE_FINAL_TYPE_WITH_CODE(RfPositions, rf_positions, G_TYPE_OBJECT,
                              G_IMPLEMENT_INTERFACE(G_TYPE_LIST_MODEL, init_model))

static void rf_positions_class_init(RfPositionsClass *class)
{
}

static void rf_positions_init(RfPositions *self)
{
}

GtkSelectionModel *rf_positions_new(guint count)
{
    RfPositions *self = g_object_new(rf_positions_get_type(), NULL);
    self->count = count;
    return GTK_SELECTION_MODEL(gtk_no_selection_new(G_LIST_MODEL(self)));
}
