#include "inspect/rule.h"

enum {
    MOST_NAMED = 5
};

typedef struct {
    GString *text;
    guint count;
    const char *first; /* of the columns that it has now */
} Changes;

static void note(Changes *changes, const char *column, const char *change)
{
    if (changes->count++ < MOST_NAMED)
        g_string_append_printf(changes->text, "%s“%s” %s", changes->text->len ? ", " : "", column, change);
}

/* A column without values has no type to speak of. */
static void compare(const RfInspected *at, const RfStepRecord *before, Changes *changes)
{
    const RfSchema *schema = at->evidence->schema;
    g_autofree guint8 *known = g_new0(guint8, rf_schema_length(schema) + 1);
    for (GStrv column = before->columns; *column; column++) {
        g_autofree char *type = g_strndup(*column, strcspn(*column, " "));
        const char *name = *column + MIN(strlen(type) + 1, strlen(*column));
        int index = rf_schema_find(schema, name, NULL);
        if (index < 0) {
            note(changes, name, "is gone");
            continue;
        }
        const RfField *field = rf_schema_field(schema, index);
        known[index] = TRUE;
        if (field->untyped || !before->rows_out || g_str_equal(type, "untyped") ||
            g_str_equal(type, rf_type_name(field->type)))
            continue;
        note(changes, name,
             rf_keep(at, g_strdup_printf("went from %s to %s", type, rf_type_name(field->type))));
        changes->first = changes->first ? changes->first : field->name;
    }
    for (guint i = 0; i < rf_schema_length(schema); i++)
        if (!known[i])
            note(changes, rf_schema_field(schema, i)->name, "is new");
}

static void check_step(const RfInspected *at)
{
    const RfRunRecord *run = rf_is_source(at) && at->evidence->schema ? rf_earlier_run(at, 0) : NULL;
    const RfStepRecord *before = run ? rf_record_of(at->inspection->links, at->index, run) : NULL;
    /* After an edit of the source, other columns are what was asked for. */
    if (!before || !before->columns || g_strcmp0(before->fingerprint, at->linked->fingerprint) != 0)
        return;
    g_autoptr(GString) text = g_string_new(NULL);
    Changes changes = {text};
    compare(at, before, &changes);
    if (changes.count > MOST_NAMED)
        g_string_append_printf(text, ", and %u more", changes.count - MOST_NAMED);
    if (changes.count)
        rf_find(at, changes.first, "Its columns are not those of the run before: %s.", text->str);
}

const RfInspectionRule rf_rule_source_changed = {
    .name = "source-changed",
    .severity = RF_SEVERITY_MAJOR,
    .type = RF_STRUCTURE,
    .when = "A source's columns or types differ from the last run's.",
    .why = "Steps that were built for the old columns may now give other results without failing.",
    .suggestion = "Check the file and the steps that use these columns. Declaring the source's types keeps "
                  "them from changing.",
    .measured = TRUE,
    .check_step = check_step,
};
