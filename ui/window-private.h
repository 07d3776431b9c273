#pragma once

#include "canvas/canvas.h"
#include "file-dialog.h"
#include "form/input.h"
#include "form/step-form.h"
#include "grid/data-panel.h"
#include "grid/explorer.h"
#include "grid/port-chooser.h"
#include "issues/issue-list.h"
#include "model/drafts.h"
#include "notice.h"
#include "picker.h"
#include "question.h"
#include "runs/run-details.h"
#include "samples/sample-panel.h"
#include "window.h"

#define RF_FLOW_ENDING ".riffle"

struct _RfWindow {
    AdwApplicationWindow parent_instance;
    GtkWidget *content;
    AdwWindowTitle *title;
    GtkWidget *add_button;
    GtkMenuButton *menu_button;
    GtkWidget *run_button;
    GtkWidget *cancel_button;
    AdwToastOverlay *toasts;
    GtkStack *pages;
    GtkWidget *welcome;
    RfCanvas *canvas;
    RfStepForm *form;
    RfIssueList *issues;
    GtkStack *tabs;
    RfPortChooser *ports;
    RfDataPanel *data;
    RfExplorer *explorer;
    RfRunDetails *run;
    RfSamplePanel *samples;
    GtkSwitch *on_sample;
    RfInput *share;
    GtkMenuButton *run_menu;
    GMenu *outputs_menu;

    RfSession *session;
    RfNotice *draft_notice;
    RfNotice *file_notice;
    RfNotice *source_notice;
    RfDraft *draft; /* that is offered */
    RfPicker *finder;
    const char *picture_ending; /* while the picture's file is being chosen */
    RfPicker *steps;
    RfPlace place;            /* of the step that is being chosen */
    guint64 place_revision;   /* of the flow, when that was offered */
    const RfStepType *adding; /* while its file is being chosen */
    GStrv run_only;           /* of the run that waits for trust */
    gboolean run_in_full;
    gboolean asks_about_closing;
    gboolean asked_to_close; /* the save whose file is being chosen is for closing */
    gboolean close_when_saved;
    gboolean newly_persisted; /* the selected step is, and no preview has said whether it needs a max_age */
};

void rf_window_tell(RfWindow *self, const char *message);
/* Shows a list that is a child of the content beside `point` of `anchor` or, if that is NULL, all of it. */
void rf_window_pop_up(RfWindow *self, RfPicker *list, GtkWidget *anchor, const graphene_point_t *point,
                      GtkPositionType side);
/* Calls `handler` with the window first, for as long as that is open. */
void rf_window_follow(RfWindow *self, gpointer source, const char *signal, GCallback handler);

void rf_window_add_actions(GtkWidgetClass *widget_class);
void rf_window_update_actions(RfWindow *self);

/* Of the window's action map, without "win."; returns that action. */
GSimpleAction *rf_window_enable(RfWindow *self, const char *name, gboolean enabled);

void rf_window_init_runs(RfWindow *self);
void rf_window_init_samples(RfWindow *self);
void rf_window_init_selection(RfWindow *self);
/* The selected steps, in an array that edits leave alone. */
GPtrArray *rf_window_dup_selection(RfWindow *self);
void rf_window_init_subflows(RfWindow *self);
/* The window of the flow that uses this one, or itself; NULL if that was closed. */
RfWindow *rf_window_outermost(RfWindow *self);
/* Brings a flow that the session was just given into view. */
void rf_window_show_flow(RfWindow *self);

void rf_window_add_desktop(GtkWidgetClass *widget_class);
void rf_window_init_desktop(RfWindow *self);

void rf_window_add_inspection(GtkWidgetClass *widget_class);
void rf_window_init_inspection(RfWindow *self);

void rf_window_init_adding(RfWindow *self);
/* Lists the steps that fit `place`, beside `point` of `anchor` or, if that is NULL, under all of it. */
void rf_window_offer_steps(RfWindow *self, const RfPlace *place, GtkWidget *anchor,
                           const graphene_point_t *point);
/* Adds and selects a step; `path` is the file of a source. */
void rf_window_add_step(RfWindow *self, const RfStepType *type, const RfPlace *place, const char *path);

/* The folder where a file is most likely to be looked for. */
char *rf_window_likely_folder(RfWindow *self);
/* A path there, named after the flow or its source. */
char *rf_window_propose_path(RfWindow *self, const char *ending);
/* A path that the user chose, with `ending`. The dialog has asked only about replacing the name as typed, so
 * if adding the ending makes it an existing file's, this gives NULL and has `again` called after another. */
char *rf_window_add_ending(RfWindow *self, const char *title, const char *path, const char *ending,
                           RfFileChosen again);

/* Calls `then` with `path`, where `steps` are to be saved. If any would look for its files in another folder
 * there, the user is asked first. */
void rf_window_ask_about_folder(RfWindow *self, const GPtrArray *steps, const char *path, RfFileChosen then);
void rf_window_init_files(RfWindow *self);
void rf_window_choose_and_open(RfWindow *self);
/* The window that has the flow at `path` open, or NULL. */
RfWindow *rf_window_find(RfWindow *self, const char *path);
/* This window if it is unused, or else a new one. */
RfWindow *rf_window_find_room(RfWindow *self);
/* Shows a flow that was read from its file, unless that file is open already. Returns its window. */
RfWindow *rf_window_open_flow(RfWindow *self, RfFlow *flow);
/* Of GFile: data files become sources of this flow, and flows are opened. */
void rf_window_take_files(RfWindow *self, const GSList *files, const RfPlace *place);

void rf_window_init_notices(RfWindow *self);
void rf_window_init_overview(RfWindow *self);

void rf_window_init_saving(RfWindow *self);
void rf_window_save(RfWindow *self, gboolean ask_where);
gboolean rf_window_close_request(GtkWindow *window);
