/* Parsing, checking and evaluation: a row's result must not depend on the others in its batch. */
#include "../engine/formula/evaluation.h"
#include "targets.h"

void fuzz_formula(RfText bytes)
{
    g_autofree char *text = g_strndup(bytes.bytes, bytes.length);
    /* Formulas come from JSON or from an entry, and both hold only UTF-8. */
    if (!g_utf8_validate(text, -1, NULL))
        return;
    rf_formula_text_uses_clock(text);
    g_autoptr(GError) error = NULL;
    g_autoptr(RfFormula) formula = sample_formula(text, &error);
    if (!formula) {
        int first = 0;
        int count = 0;
        g_assert_true(g_utf8_validate(error->message, -1, NULL));
        if (rf_formula_find_fault(text, error->message, &first, &count))
            g_assert_cmpint(first + count, <=, g_utf8_strlen(text, -1));
        return;
    }
    g_autofree char *together = evaluate_in_batches(formula, N_ROWS);
    g_autofree char *apart = evaluate_in_batches(formula, 1);
    g_assert_cmpstr(together, ==, apart);
    g_assert_true(g_utf8_validate(together, -1, NULL));
}
