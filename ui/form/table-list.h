#pragma once

#include "model/session.h"
#include "picker.h"

/* Makes `picker` list the tables of a step's database. They are fetched each time that the user opens it. */
void rf_list_tables_in(RfPicker *picker, RfSession *session, RfStep *step);
