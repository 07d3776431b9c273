#include "sql/step.h"
#include "steps/combine/pairing-private.h"

/* The two inputs under the aliases l and r, and the condition for a match. */
typedef struct {
    RfSqlRows sides[RF_N_SIDES];
    const char *on;
} Pair;

static RfKeyPart part_at(const GArray *parts, guint index)
{
    return g_array_index(parts, RfKeyPart, index);
}

/* One key of both sides, in expressions of one SQL type. */
static const char *write_match(const RfPairing *self, const Pair *pair, guint index)
{
    RfSqlWriter *writer = pair->sides->writer;
    RfSqlRows sides[RF_N_SIDES];
    RfKeyPart parts[RF_N_SIDES];
    for (guint side = 0; side < RF_N_SIDES; side++) {
        parts[side] = part_at(self->keys[side], index);
        sides[side] = rf_sql_rows_emptied(&pair->sides[side]);
        parts[side].column = rf_sql_rows_add(&sides[side], pair->sides[side].cells[parts[side].column], NULL);
    }
    for (guint side = 0; side < RF_N_SIDES && !(parts->flags & RF_KEY_WRITTEN); side++) {
        RfSqlCell *cell = sides[side].cells;
        if (sides[!side].cells->may_mismatch && !cell->may_mismatch) {
            cell->text = rf_sql_written(writer, *cell);
            cell->may_mismatch = TRUE;
        }
    }
    return RF_SQL(writer, "$1 = $2", rf_sql_rows_key(&sides[RF_LEFT], parts[RF_LEFT]),
                  rf_sql_rows_key(&sides[RF_RIGHT], parts[RF_RIGHT]));
}

static Pair pair_up(const RfPairing *self, const RfSqlRows *left, const RfSqlRows *right)
{
    Pair pair = {{rf_sql_rows_alias(left, "l"), rf_sql_rows_alias(right, "r")}};
    GPtrArray *matches = rf_sql_list(left->writer);
    for (guint i = 0; i < self->keys[RF_LEFT]->len; i++)
        rf_sql_add(matches, write_match(self, &pair, i));
    pair.on = matches->len ? rf_sql_join(left->writer, matches, " AND ") : "true";
    return pair;
}

static RfSqlRows keep_by_match(const Pair *pair, guint side, gboolean matched)
{
    const RfSqlRows *rows = &pair->sides[side];
    return rf_sql_rows_where(rows, RF_SQL(rows->writer, "$1EXISTS (SELECT 1 FROM $2 WHERE $3)",
                                          matched ? "" : "NOT ", pair->sides[!side].from, pair->on));
}

/* One right row for each key. If they must agree, a last cell counts the different ones. */
static RfSqlRows pick_partners(const RfPairing *self, const RfSqlRows *right)
{
    RfSqlWriter *writer = right->writer;
    RfSqlRows picked = rf_sql_rows_copy(right);
    const char *keys = rf_sql_rows_keys(right, RF_SQL_PARTS(self->keys[RF_RIGHT]));
    const char *added =
        self->rule.pick == RF_PICK_AGREED ? rf_sql_rows_keys(right, RF_SQL_PARTS(self->added)) : NULL;
    /* Where they must agree any will do, but only the first has the earliest spelling. */
    const char *order =
        self->rule.pick == RF_PICK_AGREED && added && !writer->dialect->exact ? added : right->order;
    order = RF_SQL(writer, self->rule.pick == RF_PICK_LAST ? "$1 DESC" : "$1", order);
    picked.where = RF_SQL(writer, "$1 = 1", rf_sql_let_over(writer, "row_number()", keys, order, "copy"));
    if (added) {
        const char *kind = rf_sql_let_over(writer, "dense_rank()", keys, added, "kind");
        rf_sql_rows_add(&picked,
                        rf_sql_of(RF_TYPE_NUMBER, rf_sql_let_over(writer, RF_SQL(writer, "max($1)", kind),
                                                                  keys, NULL, "kinds")),
                        NULL);
    }
    return rf_sql_rows_stage(&picked);
}

/* Returns a condition that is true in the rows whose matches agree. */
static const char *check_agreement(const RfPairing *self, const RfSqlRows *left, const char *n_kinds)
{
    RfSqlWriter *writer = left->writer;
    RfSqlMessage message = rf_sql_message(writer, RF_DISAGREEMENT_START);
    for (guint i = 0; writer->dialect->exact && i < self->keys[RF_LEFT]->len; i++) {
        guint column = part_at(self->keys[RF_LEFT], i).column;
        rf_sql_show(writer, &message, i ? " and " : " ", left->cells[column]);
        rf_sql_say(&message, RF_SQL_PRINT(writer, " in column “%s”", left->names[column]));
    }
    rf_sql_say(&message, RF_DISAGREEMENT_END);
    rf_sql_fault(writer, RF_SQL(writer, "$1 > 1", n_kinds), rf_sql_message_end(writer, &message));
    return rf_sql_conclude(writer, rf_sql_of(RF_TYPE_BOOLEAN, "true")).value;
}

static void order_pairs(const RfPairing *self, const Pair *pair, RfSqlRows *rows)
{
    RfSqlWriter *writer = rows->writer;
    const RfSqlRows *left = &pair->sides[RF_LEFT];
    const RfSqlRows *right = &pair->sides[RF_RIGHT];
    if (!writer->dialect->exact) {
        rows->order = rf_sql_over(writer, "row_number()", NULL,
                                  RF_SQL(writer, "$1 NULLS LAST, $2", left->order, right->order));
        return;
    }
    const char *partner =
        RF_SQL(writer, "if($1 IS NULL, array(), $2)", right->order, rf_sql_rows_order_list(right));
    rows->order =
        RF_SQL(writer,
               self->rule.right_only ? "concat(if($3 IS NULL, array(1L), concat(array(0L), $1)), $2)"
                                     : "concat($1, $2)",
               rf_sql_rows_order_list(left), partner, left->order);
    rows->order_is_list = TRUE;
    if (self->rule.right_only && right->origin)
        rows->origin = RF_SQL(writer, "if($1 IS NULL, $2, $3)", left->order, right->origin,
                              left->origin ? left->origin : "NULL");
}

static void fill_keys(const RfPairing *self, const Pair *pair, RfSqlRows *rows)
{
    for (guint column = 0; column < rows->n_cells; column++) {
        int key = rf_keys_find(self->keys[RF_LEFT], column);
        if (key < 0)
            continue;
        RfSqlCell cells[RF_N_SIDES];
        for (guint side = 0; side < RF_N_SIDES; side++)
            cells[side] = rf_sql_blend(rows->writer,
                                       pair->sides[side].cells[part_at(self->keys[side], (guint)key).column],
                                       rf_schema_field(self->op.schemas[RF_PORT_MAIN], column)->type);
        rows->cells[column] = rf_sql_first_filled(rows->writer, cells, RF_N_SIDES);
    }
}

static RfSqlRows join(const RfPairing *self, RfSqlStep *sql, const Pair *pair)
{
    static const char *const kinds[2][2] = {{"JOIN", "RIGHT JOIN"}, {"LEFT JOIN", "FULL JOIN"}};
    RfSqlWriter *writer = &sql->writer;
    const RfSqlRows *right = &pair->sides[RF_RIGHT];
    RfSqlRows rows = rf_sql_rows_copy(&pair->sides[RF_LEFT]);
    writer->from = rows.from =
        RF_SQL(writer, self->rule.keyless ? "$1" RF_SQL_LINE "CROSS JOIN $3" : "$1" RF_SQL_LINE "$2 $3 ON $4",
               rows.from, kinds[self->rule.left_only][self->rule.right_only], right->from, pair->on);
    const char *agreed = NULL;
    if (self->rule.pick == RF_PICK_AGREED && self->added->len) {
        agreed = check_agreement(self, &rows, right->cells[right->n_cells - 1].value);
        rows.where = writer->raises ? agreed : rf_sql_settle(sql, &rows);
    }
    if (self->rule.pick == RF_PICK_ALL)
        order_pairs(self, pair, &rows);
    if (self->rule.right_only)
        fill_keys(self, pair, &rows);
    for (guint i = 0; i < self->added->len; i++) {
        RfSqlCell cell = right->cells[part_at(self->added, i).column];
        rf_sql_rows_add(&rows,
                        agreed && !rows.where ? rf_sql_map(writer, cell, "CASE WHEN $2 THEN $1 END", agreed)
                                              : cell,
                        NULL);
    }
    return rows;
}

void rf_pairing_translate(RfOperator *op, RfSqlStep *sql)
{
    const RfPairing *self = (RfPairing *)op;
    RfSqlRows left = rf_sql_input(sql, RF_LEFT);
    RfSqlRows right = rf_sql_input(sql, RF_RIGHT);
    /* A subquery for named expressions would hide the aliases. */
    sql->writer.inlines = TRUE;
    Pair pair = pair_up(self, &left, &right);
    for (guint side = 0; side < RF_N_SIDES; side++) {
        RfSqlRows unmatched = keep_by_match(&pair, side, FALSE);
        rf_sql_emit(sql, RF_PORT_LEFT_ONLY + side, &unmatched);
    }
    if (self->rule.adds_columns && self->rule.pick != RF_PICK_ALL) {
        RfSqlRows partners = pick_partners(self, &right);
        pair.sides[RF_RIGHT] = rf_sql_rows_alias(&partners, "r");
    }
    RfSqlRows rows =
        self->rule.adds_columns ? join(self, sql, &pair) : keep_by_match(&pair, RF_LEFT, self->rule.pairs);
    rf_sql_emit(sql, RF_PORT_MAIN, &rows);
}
