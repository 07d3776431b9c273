#pragma once

#include <glib.h>

#define RF_DOUBLE_MAX 40

/* Writes the shortest decimal that reads as `number`, perhaps with an exponent, and returns its length. */
gsize rf_double_write(double number, char to[RF_DOUBLE_MAX]);
