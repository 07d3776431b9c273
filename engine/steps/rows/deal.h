#pragma once

#include "exec/operator.h"
#include "formula/formula.h"

/* Sends on the rows of `batch` whose entry in `ports` is `wanted`, through `port`. */
void rf_deal_rows(RfOperator *self, RfTask *task, guint port, RfBatch *batch, const guint32 *ports,
                  guint wanted);

/* Deals with the row errors of `batch`. A row that is rejected gets RF_PORT_ERRORS in `ports`. */
gboolean rf_deal_errors(RfOperator *self, RfTask *task, RfBatch *batch, const RfRowErrors *errors,
                        guint32 *ports, GError **error);

/* For `need`, in a step whose every port has the input's columns. */
void rf_deal_need(RfOperator *self, guint8 **inputs);

/* Sends every batch on as it is. */
extern const RfOperatorClass rf_passing_class;
