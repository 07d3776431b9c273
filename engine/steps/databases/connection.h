#pragma once

#include "flow/binding.h"
#include "formats/database.h"

/* What the steps that read and write a database share. */

#define RF_DATABASE_SETTING \
    { \
        "url", RF_SETTING_TEXT, "Database", \
            "sqlite:FILE, or postgresql://USER@HOST/DATABASE. Leave the password out: it comes from the " \
            "keyring, ~/.pgpass or PGPASSWORD.", \
            RF_SETTING_REQUIRED | RF_SETTING_DATABASE \
    }

/* `url` is rf_environment_url(), and must last as long. */
RfConnecting rf_connecting_in(RfEnvironment *environment, const char *url);

/* RF_STEP_NEEDS_TRUST unless the step's database is plainly a file. */
RfStepFlags rf_database_flags(RfStep *step);
/* The tables that the step's `table` or `query` names. */
void rf_database_find_parts(RfStep *step, RfEnvironment *environment, RfParts *parts);
char *rf_database_summarize(RfStep *step);
