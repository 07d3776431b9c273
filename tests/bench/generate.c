/* Writes the benchmark's orders.csv and customers.csv into a folder. The bytes depend only on the number of
 * orders. */
#include <glib.h>
#include <stdio.h>
#include <time.h>

#define SEED 616
#define YEAR_START 1704067200 /* 2024-01-01 */
#define YEAR_SECONDS (366 * 24 * 3600)

#define PICK(random, list) ((list)[below(random, G_N_ELEMENTS(list))])

static const char *const countries[] = {"Austria", "Brazil", "Canada", "Denmark", "France",  "Germany",
                                        "India",   "Japan",  "Kenya",  "México",  "Türkiye", "Spain"};
static const char *const unpaid_statuses[] = {"shipped", "pending", "refunded"};
static const char *const channels[] = {"web", "app", "store", "phone"};
static const char *const segments[] = {"retail", "trade", "public sector", "online"};
static const char *const trades[] = {"Supplies", "Trading", "Works", "& Partners", "Café", "Stores"};

/* As they stand in the file. */
static const char *const notes[] = {
    "",
    "",
    "\"Leave at the door, please\"",
    "\"Call first, the bell is broken\"",
    "\"Marked \"\"fragile\"\", keep upright\"",
    "\"Unit 4, rear entrance\nOpen 9 to 5\"",
    "\"Second try, nobody was in\"",
    "\"Für die Küche, 2. Stock\"",
    "\"Replaces the 12\"\" model, no charge\"",
    "Invoice by post",
};

static guint below(GRand *random, guint limit)
{
    return (guint)(((guint64)g_rand_int(random) * limit) >> 32);
}

static void put_moment(FILE *file, time_t moment, const char *format)
{
    struct tm parts;
    char text[32];
    strftime(text, sizeof text, format, gmtime_r(&moment, &parts));
    fputs(text, file);
}

static guint count_customers(guint n_orders)
{
    return n_orders / 25;
}

/* One order in five walks through all the products, so their number is exact; the rest pick freely. */
static guint pick_product(GRand *random, guint order, guint n_orders)
{
    guint n_products = n_orders / 50 * 9;
    return order % 5 ? below(random, n_products) : (guint)((guint64)order / 5 * 1000003 % n_products);
}

static void put_orders(FILE *file, GRand *random, guint n_orders)
{
    fputs("order_id,customer_id,product_id,ordered_at,country,status,channel,quantity,price,discount,gift,"
          "note\n",
          file);
    for (guint order = 0; order < n_orders; order++) {
        /* A few orders are of customers who are not in the list. */
        fprintf(file, "%u,%u,", 10000001 + order, 100001 + below(random, count_customers(n_orders) * 1.02));
        fprintf(file, "%u,", 1000001 + pick_product(random, order, n_orders));
        put_moment(file, YEAR_START + below(random, YEAR_SECONDS), "%F %T");
        fprintf(file, ",%s", PICK(random, countries));
        fprintf(file, ",%s", below(random, 100) < 42 ? "paid" : PICK(random, unpaid_statuses));
        fprintf(file, ",%s", PICK(random, channels));
        fprintf(file, ",%u", 1 + below(random, 20));
        guint cents = 100 + below(random, 49900);
        fprintf(file, ",%u.%02u,", cents / 100, cents % 100);
        if (below(random, 100) < 30)
            fprintf(file, "0.%02u", 5 * (1 + below(random, 6)));
        fputs(below(random, 10) ? ",false" : ",true", file);
        fprintf(file, ",%s\n", PICK(random, notes));
    }
}

static void put_customers(FILE *file, GRand *random, guint n_orders)
{
    fputs("customer_id,name,segment,since\n", file);
    for (guint customer = 0; customer < count_customers(n_orders); customer++) {
        fprintf(file, "%u,%c", 100001 + customer, 'A' + below(random, 26));
        for (guint syllable = 0; syllable < 3; syllable++) {
            fputc("aeiou"[below(random, 5)], file);
            fputc("dklmnrstv"[below(random, 9)], file);
        }
        fprintf(file, " %s", PICK(random, trades));
        fprintf(file, ",%s,", PICK(random, segments));
        put_moment(file, YEAR_START - (time_t)below(random, 10 * YEAR_SECONDS), "%F\n");
    }
}

/* The file gets its name only once it is whole. */
static gboolean generate(const char *folder, const char *name, void (*put)(FILE *, GRand *, guint),
                         guint n_orders)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *partial = g_strconcat(path, ".partial", NULL);
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);

    FILE *file = fopen(partial, "w");
    if (file) {
        put(file, random, n_orders);
        gboolean written = !ferror(file);
        if (fclose(file) == 0 && written && rename(partial, path) == 0)
            return TRUE;
    }
    perror(path);
    return FALSE;
}

int main(int argc, char **argv)
{
    guint64 n_orders;
    if (argc != 3 || !g_ascii_string_to_unsigned(argv[2], 10, 100, 1000000000, &n_orders, NULL)) {
        g_printerr("Usage: %s FOLDER ORDERS (100 or more)\n", argv[0]);
        return 2;
    }
    return !(generate(argv[1], "customers.csv", put_customers, n_orders) &&
             generate(argv[1], "orders.csv", put_orders, n_orders));
}
