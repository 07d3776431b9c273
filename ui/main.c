#include "application.h"
#include "base/allocate.h"

int main(int argc, char **argv)
{
    rf_allocate_init();
    g_set_application_name("Riffle");
    g_autoptr(RfApplication) application = rf_application_new();
    return g_application_run(G_APPLICATION(application), argc, argv);
}
