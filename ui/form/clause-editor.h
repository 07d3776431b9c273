#pragma once

#include "form/input.h"
#include "model/clauses.h"

/* The pickers of one comparison or one total. Signal "changed" (gboolean typed) is as for RfInput. */
#define RF_TYPE_CLAUSE_EDITOR (rf_clause_editor_get_type())
G_DECLARE_FINAL_TYPE(RfClauseEditor, rf_clause_editor, RF, CLAUSE_EDITOR, GtkGrid)

/* Takes over the strings of `clause`, whose phrase is one of `phrases`. */
GtkWidget *rf_clause_editor_new(const RfPhrase *phrases, RfClause *clause, RfSession *session, RfSide side);
const RfClause *rf_clause_editor_clause(RfClauseEditor *self);
