#include "exec/operator.h"

static void clear_operator(gpointer data)
{
    RfOperator *self = data;
    if (self->class->clear)
        self->class->clear(self);
    for (guint input = 0; input < self->n_inputs; input++)
        rf_unref(self->inputs[input]);
    for (guint port = 0; port < self->n_ports; port++) {
        rf_unref(self->schemas[port]);
        g_free(self->needed[port]);
    }
    g_free(self->query);
    g_free(self->not_resumed);
    g_clear_pointer(&self->detected, g_array_unref);
    g_free(self->inputs);
    g_free(self->schemas);
    g_free(self->needed);
    rf_unref(self->account);
    g_clear_object(&self->cancellable);
}

gpointer rf_operator_new(const RfOperatorClass *class, RfSchema *const *inputs, guint n_inputs,
                         guint n_extra_ports)
{
    RfOperator *self = rf_shared_new(MAX(class->size, sizeof *self), clear_operator);
    self->class = class;
    self->n_inputs = n_inputs;
    self->inputs = g_new(RfSchema *, n_inputs + 1);
    for (guint input = 0; input < n_inputs; input++)
        self->inputs[input] = rf_ref(inputs[input]);
    self->n_ports = RF_PORT_EXTRA + n_extra_ports;
    self->schemas = g_new0(RfSchema *, self->n_ports);
    self->needed = g_new0(guint8 *, self->n_ports);
    for (guint port = 0; n_inputs && port < self->n_ports; port++)
        if (port != RF_PORT_ERRORS)
            self->schemas[port] = rf_ref(inputs[0]);
    return self;
}

void rf_operator_set_schema(RfOperator *self, guint port, RfSchema *schema)
{
    rf_unref(self->schemas[port]);
    self->schemas[port] = schema;
}

void rf_operator_link(RfOperator *self, guint port, const guint8 *flags)
{
    guint count = self->schemas[port] ? rf_schema_length(self->schemas[port]) : 0;
    if (!self->needed[port])
        self->needed[port] = g_new0(guint8, count + 1);
    guint8 *needed = self->needed[port];
    for (guint column = 0; column < count; column++)
        needed[column] |= !flags || flags[column];
}

void rf_operator_need_passed(RfOperator *self, guint port, guint index, guint8 *input)
{
    const guint8 *needed = self->needed[port];
    if (!needed)
        return;
    for (guint column = 0, count = rf_schema_length(self->inputs[index]); column < count; column++)
        input[column] |= needed[column];
}

int rf_operator_trace_same(RfOperator *self, guint input, guint column)
{
    return input == 0 && column < rf_schema_length(self->inputs[0]) ? (int)column : -1;
}
