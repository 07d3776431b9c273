#pragma once

#include "canvas/canvas.h"
#include "canvas/note-editor.h"
#include "canvas/step-card.h"
#include "model/checker.h"
#include "model/issues.h"

/* Steps have positions in the flow's coordinates; the view shows them at `position * zoom + offset`. */

/* Below this zoom, text cannot be read. */
#define RF_LEAST_DETAILED_ZOOM 0.35

typedef enum {
    RF_DRAG_NONE,
    RF_DRAG_VIEW,
    RF_DRAG_STEP, /* and the others that are selected */
    RF_DRAG_NOTE,
    RF_DRAG_BAND,
    RF_DRAG_FROM_PORT,
    RF_DRAG_FROM_INPUT,
} RfDragKind;

typedef struct {
    RfDragKind kind;
    gboolean moved; /* too far to be a click */
    RfStep *step;
    guint index; /* of its port or input, or of the note */
    /* The link that was picked up, or that the step would be dropped into: where it ends. */
    RfStep *link_to;
    guint link_input;
    gboolean can_insert;      /* the step is linked to nothing */
    gboolean extends;         /* it adds to the selection */
    graphene_point_t pressed; /* in the flow's coordinates, as the next two are */
    graphene_point_t start;   /* of the step or the note */
    graphene_point_t at;      /* of the step, the note or the loose end */
} RfDrag;

/* What is at a point of the view. */
typedef struct {
    gboolean is_control;
    gboolean is_note;
    RfStep *step;
    RfDotKind dot;
    RfStep *link_to;
    guint index; /* of the dot, of the note, or of the input that the link ends at */
} RfHit;

/* During a drag, what stays in its place is drawn only once. */
typedef enum {
    RF_LAYER_STILL,
    RF_LAYER_MOVING,
} RfLayer;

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
    GtkWidget *find_button;
    GtkWidget *minimap;
    GtkWidget *menu;
    RfNoteEditor *note_editor;
    GMenuModel *step_menu;
    GMenuModel *link_menu;
    GMenuModel *note_menu;
    GMenuModel *canvas_menu;

    RfSession *session;
    guint64 revision;     /* of the flow, when it was last shown */
    GHashTable *selected; /* the set of the RfSteps that show as selected */
    GHashTable *cards;    /* RfStep to RfStepCard; in a large flow, only of the steps near the view */
    GHashTable *current;  /* the set of the RfSteps whose cards are up to date */
    GPtrArray *notes;     /* of RfNoteCard, in the flow's order */
    guint note;           /* the index of the one that had the focus last */

    double zoom;
    graphene_point_t offset;
    graphene_size_t size;   /* at the last allocation */
    graphene_rect_t extent; /* of all the steps and notes */
    graphene_point_t pointer;
    RfDrag drag;
    GskRenderNode *still;     /* that layer, during a drag */
    cairo_surface_t *outline; /* what the minimap shows of the flow */

    /* What is to be done before the next frame. */
    guint tick;
    double fits_down_to; /* 0, or the least zoom at which to fit the flow into the view */
    gboolean wants_reveal;
};

/* canvas-view.c */
graphene_point_t rf_canvas_to_flow(RfCanvas *self, graphene_point_t point);
graphene_rect_t rf_canvas_to_view(RfCanvas *self, graphene_rect_t area);
/* What is in view, in the flow's coordinates. */
graphene_rect_t rf_canvas_visible(RfCanvas *self);
/* Keeps what is at `fixed`, in the view, in its place. */
void rf_canvas_set_zoom(RfCanvas *self, double zoom, graphene_point_t fixed);
void rf_canvas_scroll_to(RfCanvas *self, graphene_point_t offset);
void rf_canvas_centre_on(RfCanvas *self, graphene_point_t point);
/* Scrolls no further than it takes to show `area`. */
void rf_canvas_reveal(RfCanvas *self, graphene_rect_t area);
void rf_canvas_measure_extent(RfCanvas *self);
void rf_canvas_redraw(RfCanvas *self);

/* canvas-cards.c */
/* Where a step is shown, in the flow's coordinates: while it is dragged, not yet where the flow has it. */
graphene_rect_t rf_canvas_step_bounds(RfCanvas *self, RfStep *step);
graphene_point_t rf_canvas_dot(RfCanvas *self, RfStep *step, RfDotKind kind, guint index);
RfLayer rf_canvas_step_layer(RfCanvas *self, RfStep *step);
/* Makes the cards that are needed now, brings them up to date, and removes the others. */
void rf_canvas_update_cards(RfCanvas *self);
void rf_canvas_allocate(GtkWidget *widget, int width, int height, int baseline);

/* canvas-selection.c */
gboolean rf_canvas_is_selected(RfCanvas *self, RfStep *step);
/* A new array of them, the one that is previewed last. */
GPtrArray *rf_canvas_list_selected(RfCanvas *self);
void rf_canvas_show_selection(RfCanvas *self);
void rf_canvas_focus_selection(RfCanvas *self);
/* Moves all the selected steps, as one edit. */
void rf_canvas_move_selection(RfCanvas *self, int dx, int dy);
/* For the note, or else the selection. `point` is in the view. */
void rf_canvas_show_menu(RfCanvas *self, gboolean for_note, graphene_point_t point);

/* canvas-marks.c: shows on a card its problem, mode, samples and persisted result. */
void rf_canvas_mark_step(RfCanvas *self, RfStepCard *card);

/* canvas-drawing.c */
void rf_canvas_snapshot(GtkWidget *widget, GtkSnapshot *snapshot);
void rf_canvas_use_color(RfCanvas *self, cairo_t *cr, const char *name, float alpha);
/* Draws in the flow's coordinates, within `area` of them. NULL if that is out of view. */
cairo_t *rf_canvas_begin_drawing(RfCanvas *self, GtkSnapshot *snapshot, graphene_rect_t area);
/* A step that is too small for a card, filling `bounds`. */
void rf_canvas_draw_block(RfCanvas *self, cairo_t *cr, RfStep *step, graphene_rect_t bounds);

/* canvas-links.c */
void rf_canvas_draw_links(RfCanvas *self, GtkSnapshot *snapshot, RfLayer layer);
/* The step at the end of the link near `point`, in the flow's coordinates, or NULL. */
RfStep *rf_canvas_link_at(RfCanvas *self, graphene_point_t point, guint *input);
graphene_point_t rf_canvas_link_middle(RfCanvas *self, RfStep *to, guint input);

/* canvas-notes.c */
void rf_canvas_add_note_actions(GtkWidgetClass *widget_class);
void rf_canvas_update_notes(RfCanvas *self);
graphene_rect_t rf_canvas_note_bounds(RfCanvas *self, guint index);
void rf_canvas_move_note(RfCanvas *self, guint index, int dx, int dy);

/* canvas-minimap.c */
void rf_canvas_init_minimap(RfCanvas *self);
void rf_canvas_update_minimap(RfCanvas *self);

/* canvas-gestures.c, canvas-drags.c and canvas-keys.c */
void rf_canvas_add_gestures(RfCanvas *self);
/* In the flow's coordinates. */
graphene_rect_t rf_canvas_band(const RfDrag *drag);
/* Both take the pointer's place in the view. */
void rf_canvas_follow_drag(RfCanvas *self, graphene_point_t point);
void rf_canvas_finish_drag(RfCanvas *self, const RfDrag *drag, const RfHit *hit, graphene_point_t point);
void rf_canvas_end_drag(RfCanvas *self);
/* Asks for a step whose dot is at `point` of the view. */
void rf_canvas_want_step(RfCanvas *self, RfPlace place, graphene_point_t point);
void rf_canvas_add_keys(GtkWidgetClass *widget_class);
