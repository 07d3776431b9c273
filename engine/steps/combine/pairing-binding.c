#include "steps/combine/combining.h"
#include "steps/combine/pairing-private.h"

static gboolean bind_keys(RfPairing *self, RfStep *step, GError **error)
{
    g_autoptr(GArray) entries = rf_step_get_entries(step, "on");
    RfSchema **inputs = self->op.inputs;

    for (guint i = 0; i < entries->len; i++) {
        const RfEntry *entry = &g_array_index(entries, RfEntry, i);
        const char *names[] = {entry->name, entry->value};
        RfType types[RF_N_SIDES];
        int columns[RF_N_SIDES];

        for (guint side = 0; side < RF_N_SIDES; side++) {
            columns[side] = rf_schema_find(inputs[side], names[side], error);
            if (columns[side] < 0) {
                g_prefix_error(error, "%s: ", rf_step_type(step)->input_labels[side]);
                return rf_step_prefix_error(step, "on", error);
            }
            types[side] = rf_schema_field(inputs[side], columns[side])->type;
        }

        /* Cells as they were typed would match none of the other side's written forms. */
        for (guint side = 0; side < RF_N_SIDES && types[RF_LEFT] != types[RF_RIGHT]; side++)
            if (!rf_field_check_order(rf_schema_field(inputs[side], columns[side]), error))
                return FALSE;

        RfKeyFlags flags = (types[RF_LEFT] != types[RF_RIGHT] ? RF_KEY_WRITTEN : 0) |
                           (rf_step_get_boolean(step, "ignore_case") ? RF_KEY_IGNORE_CASE : 0);
        for (guint side = 0; side < RF_N_SIDES; side++)
            g_array_append_vals(self->keys[side], &(RfKeyPart){columns[side], flags}, 1);
    }
    return TRUE;
}

static void choose_added(RfPairing *self, GArray *columns)
{
    guint count = columns ? columns->len : rf_schema_length(self->op.inputs[RF_RIGHT]);

    for (guint i = 0; i < count; i++) {
        RfKeyPart part = {columns ? g_array_index(columns, guint, i) : i};
        if (columns || rf_keys_find(self->keys[RF_RIGHT], i) < 0)
            g_array_append_val(self->added, part);
    }
}

/* An unmatched right row fills the left keys, so they need a type that holds the cells of both. */
static void widen_keys(const RfPairing *self, RfSchema *schema)
{
    for (guint i = 0; i < self->keys[RF_LEFT]->len; i++) {
        guint left = g_array_index(self->keys[RF_LEFT], RfKeyPart, i).column;
        guint right = g_array_index(self->keys[RF_RIGHT], RfKeyPart, i).column;
        RfField field = *rf_schema_field(schema, left);

        rf_field_combine(&field, rf_schema_field(self->op.inputs[RF_RIGHT], right));
        rf_schema_set_field(schema, left, &field);
    }
}

/* A column that is renamed must not take the name of another right one, which would then be renamed too. */
static void add_right_field(RfSchema *schema, const RfSchema *right, guint column)
{
    RfField field = *rf_schema_field(right, column);
    g_autoptr(GString) name = g_string_new(field.name);

    while (rf_schema_find_exact(schema, name->str) >= 0 ||
           (strcmp(name->str, field.name) != 0 && rf_schema_find_exact(right, name->str) >= 0))
        g_string_append(name, "_right");
    field.name = name->str;
    rf_schema_add(schema, &field);
}

RfOperator *rf_pairing_bind(RfBinding *binding, const RfPairingRule *rule, GArray *columns, GError **error)
{
    g_autoptr(RfOperator) op = rf_binding_new_operator(binding, &rf_pairing_class);
    RfPairing *self = (RfPairing *)op;

    self->rule = *rule;
    self->added = g_array_new(FALSE, FALSE, sizeof(RfKeyPart));
    for (guint side = 0; side < RF_N_SIDES; side++)
        self->keys[side] = g_array_new(FALSE, FALSE, sizeof(RfKeyPart));
    if (!rule->keyless && !bind_keys(self, binding->step, error))
        return NULL;
    if (rule->adds_columns)
        choose_added(self, columns);
    if (!rf_check_column_count(rf_schema_length(binding->inputs[RF_LEFT]) + self->added->len, error))
        return NULL;

    RfSchema *schema = rf_schema_copy(binding->inputs[RF_LEFT]);
    if (rule->right_only)
        widen_keys(self, schema);
    for (guint i = 0; i < self->added->len; i++)
        add_right_field(schema, binding->inputs[RF_RIGHT], g_array_index(self->added, RfKeyPart, i).column);
    rf_operator_set_schema(op, RF_PORT_MAIN, schema);
    rf_operator_set_schema(op, RF_PORT_RIGHT_ONLY, rf_ref(binding->inputs[RF_RIGHT]));
    return g_steal_pointer(&op);
}

char *rf_pairing_describe_keys(RfStep *step)
{
    g_autoptr(GArray) entries = rf_step_get_entries(step, "on");
    GString *keys = g_string_new(NULL);

    for (guint i = 0; i < entries->len; i++) {
        const RfEntry *entry = &g_array_index(entries, RfEntry, i);
        g_string_append_printf(keys, "%s%s", i ? ", " : "on ", entry->name);
        if (strcmp(entry->name, entry->value) != 0)
            g_string_append_printf(keys, " = %s", entry->value);
    }
    return g_string_free(keys, entries->len == 0);
}
