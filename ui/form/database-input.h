#pragma once

#include "form/input.h"

/* A database's URL, with buttons to choose a SQLite file and to keep a server's password. A password that is
 * typed or pasted into the URL goes to the keyring, and is never part of the value. */
#define RF_TYPE_DATABASE_INPUT (rf_database_input_get_type())
G_DECLARE_FINAL_TYPE(RfDatabaseInput, rf_database_input, RF, DATABASE_INPUT, RfInput)

RfInput *rf_database_input_new(const RfSetting *setting, RfSession *session, RfStep *step);
