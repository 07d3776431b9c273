#pragma once

/* Guards every window and popup from now on against faults of GTK 4.8. */
void rf_workarounds_install(void);
