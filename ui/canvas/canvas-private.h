#pragma once

#include "canvas/canvas.h"
#include "canvas/step-card.h"
#include "model/checker.h"
#include "model/issues.h"

/* Steps have positions in the flow's coordinates; the view shows them at `position * zoom + offset`. */

typedef enum {
    RF_DRAG_NONE,
    RF_DRAG_VIEW,
    RF_DRAG_STEP, /* and the others that are selected */
    RF_DRAG_BAND,
    RF_DRAG_FROM_PORT,
    RF_DRAG_FROM_INPUT,
} RfDragKind;

typedef struct {
    RfDragKind kind;
    gboolean moved; /* too far to be a click */
    RfStep *step;
    guint index;            /* of its port or input */
    RfStep *lifted;         /* the step whose link was picked up, if any */
    guint lifted_input;     /* and where from */
    graphene_point_t start; /* of the step or the band, or of the view's offset */
    graphene_point_t at;    /* of the step or the loose end, in the flow's coordinates */
} RfDrag;

struct _RfCanvas {
    GtkWidget parent_instance;
    GtkWidget *toolbar;
    GtkWidget *open_button;
    GtkWidget *sample_button;
    GtkWidget *persist_button;
    GtkWidget *build_button;
    GtkWidget *extract_button;
    GtkWidget *next_button;
    GtkWidget *insert_button;
    GtkWidget *controls;
    GtkButton *zoom_button;
    GtkWidget *menu;
    GMenuModel *step_menu;
    GMenuModel *link_menu;
    GMenuModel *canvas_menu;

    RfSession *session;
    GHashTable *cards; /* RfStep to RfStepCard */
    double zoom;
    graphene_point_t offset;
    graphene_point_t pointer;
    RfDrag drag;
    gboolean wants_reveal;
};

graphene_point_t rf_canvas_to_flow(RfCanvas *self, graphene_point_t point);
/* Where a step is shown, in the flow's coordinates: while it is dragged, not yet where the flow has it. */
graphene_rect_t rf_canvas_step_bounds(RfCanvas *self, RfStep *step);
graphene_point_t rf_canvas_dot(RfCanvas *self, RfStep *step, RfDotKind kind, guint index);
/* Keeps what is at `fixed`, in the view, in its place. */
void rf_canvas_set_zoom(RfCanvas *self, double zoom, graphene_point_t fixed);
void rf_canvas_redraw(RfCanvas *self);
void rf_canvas_focus_selection(RfCanvas *self);
gboolean rf_canvas_is_selected(RfCanvas *self, RfStep *step);
/* In the flow's coordinates. */
graphene_rect_t rf_canvas_band(const RfDrag *drag);
/* Moves all the selected steps, as one edit. */
void rf_canvas_move_selection(RfCanvas *self, int dx, int dy);
/* Shows on each card its problem, mode, samples and persisted result. */
void rf_canvas_mark_steps(RfCanvas *self);

void rf_canvas_draw_links(RfCanvas *self, cairo_t *cr);
/* The step at the end of the link near `point`, in the flow's coordinates, or NULL. */
RfStep *rf_canvas_link_at(RfCanvas *self, graphene_point_t point, guint *input);
graphene_point_t rf_canvas_link_middle(RfCanvas *self, RfStep *to, guint input);

void rf_canvas_add_gestures(RfCanvas *self);
void rf_canvas_end_drag(RfCanvas *self);
void rf_canvas_add_keys(GtkWidgetClass *widget_class);
