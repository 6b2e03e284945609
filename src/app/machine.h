/* One machine among those that share a registry. */
#pragma once

#include "app/app.h"

/* For the start of a server or a worker. Gives notice of whatever would make this machine answer or
 * work unlike the others: its key, its policy, its settings and its clock. */
void machine_report(App *app);
