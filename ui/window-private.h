#pragma once

#include "canvas/canvas.h"
#include "form/input.h"
#include "form/step-form.h"
#include "grid/data-panel.h"
#include "grid/explorer.h"
#include "grid/port-chooser.h"
#include "issues/issue-list.h"
#include "picker.h"
#include "runs/run-details.h"
#include "samples/sample-panel.h"
#include "window.h"

struct _RfWindow {
    AdwApplicationWindow parent_instance;
    GtkWidget *content;
    AdwWindowTitle *title;
    GtkWidget *add_button;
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
    RfPicker *steps;
    RfPlace place;            /* of the step that is being chosen */
    const RfStepType *adding; /* while its file is being chosen */
    char *as_opened;          /* the JSON of a flow that only shows a data file, which is not worth saving */
    GStrv run_only;           /* of the run that waits for trust */
    gboolean run_in_full;
    gboolean close_when_saved;
    gboolean newly_persisted; /* the selected step is, and no preview has said whether it needs a max_age */
};

void rf_window_tell(RfWindow *self, const char *message);

void rf_window_add_actions(GtkWidgetClass *widget_class);
void rf_window_update_actions(RfWindow *self);

/* Of the window's action map, without "win."; returns that action. */
GSimpleAction *rf_window_enable(RfWindow *self, const char *name, gboolean enabled);

void rf_window_init_runs(RfWindow *self);
void rf_window_run(RfWindow *self, RfRunOptions options);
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
void rf_window_choose_and_open(RfWindow *self);
void rf_window_save(RfWindow *self, gboolean ask_where);
gboolean rf_window_is_flow_file(const char *path);
gboolean rf_window_close_request(GtkWindow *window);
