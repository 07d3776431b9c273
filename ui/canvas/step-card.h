#pragma once

#include "inspect/finding.h"
#include "widgets.h"

/* A step on the canvas, with a dot for each of its inputs and ports. */
#define RF_TYPE_STEP_CARD (rf_step_card_get_type())
G_DECLARE_FINAL_TYPE(RfStepCard, rf_step_card, RF, STEP_CARD, GtkWidget)

typedef enum {
    RF_DOT_NONE,
    RF_DOT_INPUT,
    RF_DOT_PORT,
} RfDotKind;

RfStepCard *rf_step_card_new(RfStep *step);
RfStep *rf_step_card_step(RfStepCard *self);
/* Shows the step as it is now. */
void rf_step_card_update(RfStepCard *self);
/* The badge. `problem` is why the step cannot run, or NULL. */
void rf_step_card_set_issues(RfStepCard *self, const char *problem, guint count, RfSeverity worst);
/* The words under a card. */
typedef enum {
    RF_MARK_MODE,
    RF_MARK_SAMPLE,
    RF_MARK_RESULT,
    RF_MARK_NOTE,
} RfMark;

/* `text` is NULL for none; `tone` is as for rf_pill_show(). */
void rf_step_card_mark(RfStepCard *self, RfMark mark, const char *text, const char *tone,
                       const char *tooltip);
void rf_step_card_set_selected(RfStepCard *self, gboolean selected);

/* The middle of a dot, from the top left corner of the step's card. */
graphene_point_t rf_step_dot(RfStep *step, RfDotKind kind, guint index);
/* Which dot `widget` is, if any. */
RfDotKind rf_step_card_identify(GtkWidget *widget, guint *index);
