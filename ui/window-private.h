#pragma once

#include "canvas/canvas.h"
#include "form/step-form.h"
#include "grid/data-panel.h"
#include "grid/port-chooser.h"
#include "picker.h"
#include "run-details.h"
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
    RfCanvas *canvas;
    RfStepForm *form;
    GtkStack *tabs;
    RfPortChooser *ports;
    RfDataPanel *data;
    RfRunDetails *run;

    RfSession *session;
    RfPicker *steps;
    RfPlace place;            /* of the step that is being chosen */
    const RfStepType *adding; /* while its file is being chosen */
    char *as_opened;          /* the JSON of a flow that only shows a data file, which is not worth saving */
    gboolean close_when_saved;
};

void rf_window_tell(RfWindow *self, const char *message);

void rf_window_add_actions(GtkWidgetClass *widget_class);
void rf_window_update_actions(RfWindow *self);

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
