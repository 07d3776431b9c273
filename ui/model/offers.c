#include "model/offers.h"

#include "formula/formula.h"
#include "model/clauses.h"
#include "model/wording.h"

#include <glib/gi18n.h>

#define MOST_PARTS 20
#define ROWS_LOOKED_AT 200

static void clear_offer(gpointer data)
{
    RfOffer *self = data;
    g_free(self->column);
    g_free(self->argument);
    g_free(self->typed);
    g_ptr_array_unref(self->list);
    rf_unref(self->table);
}

RfOffer *rf_offer_new(RfOfferKind kind, const char *label, const char *column, const char *argument)
{
    RfOffer *self = rf_shared_new(sizeof *self, clear_offer);
    self->kind = kind;
    self->label = label;
    self->column = g_strdup(column);
    self->argument = g_strdup(argument);
    self->list = g_ptr_array_new_with_free_func(g_free);
    return self;
}

gboolean rf_offer_is_ready(const RfOffer *offer)
{
    if (offer->kind == RF_OFFER_REPLACE)
        return !g_str_equal(offer->typed, offer->argument);
    return !offer->typed ||
           (*offer->typed && (offer->kind != RF_OFFER_RENAME || !g_str_equal(offer->typed, offer->column)));
}

typedef struct {
    const RfSpot *spot;
    const RfField *field;
    char *column; /* as a formula spells it */
    GPtrArray *offers;
} Maker;

static RfOffer *offer(Maker *maker, RfOfferKind kind, const char *label, const char *argument)
{
    RfOffer *made = rf_offer_new(kind, label, maker->field->name, argument);
    g_ptr_array_add(maker->offers, made);
    return made;
}

static void offer_filters(Maker *maker, const char *formula)
{
    offer(maker, RF_OFFER_KEEP, _("Keep These Rows"), formula);
    offer(maker, RF_OFFER_REMOVE, _("Remove These Rows"), formula);
}

static char *state_formula(Maker *maker, RfShare share)
{
    if (share == RF_SHARE_EMPTY)
        return g_strconcat(maker->column, " is null", NULL);
    if (share == RF_SHARE_MISMATCHED)
        return g_strdup_printf("is_mismatched(%s)", maker->column);
    if (maker->field->type == RF_TYPE_TEXT)
        return g_strconcat(maker->column, " is not null", NULL);
    return g_strdup_printf("not is_mismatched(%s) and %s is not null", maker->column, maker->column);
}

static void offer_state(Maker *maker, RfShare share)
{
    g_autofree char *formula = state_formula(maker, share);
    offer_filters(maker, formula);
}

static void append_comparison(Maker *maker, GString *formula, const char *sign, const char *value)
{
    RfClause clause = {rf_comparisons};
    rf_clause_set_value(&clause, value, maker->field->type, FALSE);
    g_string_append_printf(formula, "%s%s %s %s", formula->len ? " and " : "", maker->column, sign,
                           clause.literal);
    rf_clause_clear(&clause);
}

static void offer_replacing(Maker *maker, const char *value)
{
    offer(maker, RF_OFFER_REPLACE, _("Replace With"), value)->typed = g_strdup(value);
}

static void offer_bar(Maker *maker, const RfBar *bar)
{
    g_autoptr(GString) formula = g_string_new(NULL);
    /* Comparing a mismatched cell would be a row error. */
    if (maker->spot->profile && maker->spot->profile->mismatched)
        g_string_printf(formula, "not is_mismatched(%s)", maker->column);
    append_comparison(maker, formula, bar->is_range ? ">=" : "=", bar->low);
    if (bar->high)
        append_comparison(maker, formula, "<", bar->high);
    offer_filters(maker, formula->str);
    if (!bar->is_range)
        offer_replacing(maker, bar->low);
}

static void offer_cell(Maker *maker)
{
    RfState state;
    RfText text = rf_table_cell(maker->spot->table, maker->spot->row, maker->spot->column, &state);
    g_autofree char *value = g_strndup(text.bytes, text.length);
    if (rf_state_is_empty(state)) {
        offer_state(maker, RF_SHARE_EMPTY);
    } else if (strlen(value) < text.length) {
        /* A setting cannot spell a NUL. */
    } else if (state == RF_MISMATCHED) {
        g_autofree char *formula = state_formula(maker, RF_SHARE_MISMATCHED);
        offer(maker, RF_OFFER_KEEP, _("Keep Mismatched Rows"), formula);
        offer(maker, RF_OFFER_REMOVE, _("Remove Mismatched Rows"), formula);
        offer_replacing(maker, value);
    } else {
        offer_bar(maker, &(RfBar){.low = value});
    }
}

/* How many of the column's first cells have the separator. `parts` is the most that any falls into. */
static guint count_splits(RfTable *table, guint column, const char *separator, guint *parts)
{
    guint rows = 0;
    *parts = 2;
    for (guint64 row = 0; row < MIN(table->n_rows, ROWS_LOOKED_AT); row++) {
        RfText text = rf_table_cell(table, row, column, NULL);
        g_autofree char *start = g_strndup(text.bytes, MIN(text.length, 500));
        g_auto(GStrv) pieces = g_strsplit(start, separator, MOST_PARTS);
        rows += g_strv_length(pieces) > 1;
        *parts = MAX(*parts, g_strv_length(pieces));
    }
    return rows;
}

static void name_parts(RfOffer *split, const char *separator)
{
    guint parts;
    count_splits(split->table, rf_schema_find_exact(split->table->schema, split->column), separator, &parts);
    g_ptr_array_set_size(split->list, 0);
    for (guint number = 1; split->list->len < parts; number++) {
        g_autofree char *name = g_strdup_printf("%s_%u", split->column, number);
        if (rf_schema_find_exact(split->table->schema, name) < 0)
            g_ptr_array_add(split->list, g_steal_pointer(&name));
    }
}

void rf_offer_set_typed(RfOffer *offer, const char *text)
{
    g_free(offer->typed);
    offer->typed = g_strdup(text);
    if (offer->kind == RF_OFFER_SPLIT && *text)
        name_parts(offer, text);
}

/* At the separator that most of the first rows have; of equals, the first listed. */
static void offer_split(Maker *maker)
{
    static const char *const separators[] = {"||", "//",  "___", "__", "::", "; ", ";", " | ", "|", ", ",
                                             ",",  " - ", " / ", "/",  "@",  ":",  " ", "-",   "_"};
    const char *best = NULL;
    guint best_rows = 0;
    for (guint i = 0; i < G_N_ELEMENTS(separators); i++) {
        guint parts;
        guint rows = count_splits(maker->spot->table, maker->spot->column, separators[i], &parts);
        if (rows > best_rows) {
            best = separators[i];
            best_rows = rows;
        }
    }
    /* An entry with a space in it would look empty. */
    gboolean at_spaces = g_strcmp0(best, " ") == 0;
    RfOffer *split = offer(maker, RF_OFFER_SPLIT, at_spaces ? _("Split at Spaces") : _("Split At"),
                           at_spaces ? best : NULL);
    split->table = rf_ref(maker->spot->table);
    if (at_spaces)
        name_parts(split, best);
    else
        rf_offer_set_typed(split, best ? best : "");
}

static void offer_filling(Maker *maker)
{
    offer(maker, RF_OFFER_FILL_WITH, _("Fill Empty With"), NULL)->typed =
        g_strdup(maker->field->type == RF_TYPE_NUMBER ? "0" : "");
    offer(maker, RF_OFFER_FILL_DOWN, _("Fill Empty From Above"), NULL);
}

static void offer_column(Maker *maker)
{
    offer(maker, RF_OFFER_RENAME, _("Rename To"), NULL)->typed = g_strdup(maker->field->name);
    if (!maker->spot->profile || maker->spot->profile->empty)
        offer_filling(maker);
    if (maker->field->type == RF_TYPE_TEXT)
        offer_split(maker);
    offer(maker, RF_OFFER_SORT, _("Sort Ascending"), NULL);
    offer(maker, RF_OFFER_SORT_DOWN, _("Sort Descending"), NULL);
    offer(maker, RF_OFFER_GROUP, _("Group By and Count"), NULL);
    offer(maker, RF_OFFER_DROP, _("Remove Column"), NULL);
}

static void offer_types(Maker *maker)
{
    static const char *const labels[RF_N_TYPES] = {N_("Text"), N_("Number"), N_("True or False"), N_("Date"),
                                                   N_("Date and Time")};
    for (RfType type = 0; type < RF_N_TYPES; type++)
        if (type != maker->field->type)
            offer(maker, RF_OFFER_CONVERT, _(labels[type]), rf_type_name(type));
}

GPtrArray *rf_offers_at(const RfSpot *spot)
{
    const RfField *field = rf_schema_field(spot->table->schema, spot->column);
    g_autofree char *column = rf_formula_quote_column(field->name);
    Maker maker = {spot, field, column, g_ptr_array_new_with_free_func(rf_unref)};
    if (spot->kind == RF_SPOT_SHARE) {
        if (spot->share >= RF_SHARE_BAR)
            offer_bar(&maker, rf_share_bar(spot->profile, spot->share));
        else
            offer_state(&maker, spot->share);
        if (spot->share == RF_SHARE_EMPTY)
            offer_filling(&maker);
        return maker.offers;
    }
    if (spot->kind == RF_SPOT_CELL)
        offer_cell(&maker);
    if (spot->kind != RF_SPOT_TYPE)
        offer_column(&maker);
    offer_types(&maker);
    return maker.offers;
}

char *rf_word_spot(const RfSpot *spot)
{
    const RfField *field = rf_schema_field(spot->table->schema, spot->column);
    g_autofree char *name = rf_word_one_line(rf_text(field->name), 60);
    if (spot->kind == RF_SPOT_SHARE) {
        g_autofree char *share = rf_word_share(spot->profile, spot->share);
        return g_strdup_printf("%s · %s", name, share);
    }
    if (spot->kind != RF_SPOT_CELL)
        return g_strdup_printf("%s · %s", name, rf_word_type(field->type));
    g_autofree char *value = rf_word_one_line(rf_table_cell(spot->table, spot->row, spot->column, NULL), 60);
    return *value ? g_strdup_printf(_("%s is “%s”"), name, value) : g_strdup_printf(_("%s is empty"), name);
}
