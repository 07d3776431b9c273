#include "application.h"
#include "base/allocate.h"
#include "model/translation.h"
#include "places.h"

/* By the program's own place, so that an installed tree can be moved. */
static char *find_locale_folder(void)
{
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = program ? g_path_get_dirname(program) : NULL;
    return g_canonicalize_filename(RF_LOCALE_FOLDER, folder);
}

int main(int argc, char **argv)
{
    rf_allocate_init();
    g_autofree char *locale_folder = find_locale_folder();
    rf_translation_init(locale_folder);
    /* GNOME's own kind of notification answers a click through a bus name, which no editor holds. */
    g_setenv("GNOTIFICATION_BACKEND", "freedesktop", FALSE);
    g_set_application_name("Riffle");
    g_autoptr(RfApplication) application = rf_application_new();
    return g_application_run(G_APPLICATION(application), argc, argv);
}
