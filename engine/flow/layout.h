#pragma once

#include "flow/flow.h"

/* The shape of a step on the canvas. */

/* Its inputs, with one to spare where any number will do. */
guint rf_step_n_sockets(RfStep *step);
/* It grows by a line for each port but the main one, and to fit its inputs. */
#define RF_PORT_PITCH 17
int rf_step_height(RfStep *step);
/* How far below the step's top an input is, on its left edge, and a port, on its right one. */
int rf_step_input_level(RfStep *step, guint input);
int rf_step_port_level(RfStep *step, guint port);
