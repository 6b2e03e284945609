/* The footer's links to what programs read. */
#include "view/page.h"

const NavLink csv_link = {N_("All entries as CSV"), "/data/entries.csv", 11, .in_footer = TRUE};
const NavLink feed_link = {N_("Feed of changes"), "/feed.xml", 12, .in_footer = TRUE};
const NavLink openapi_link = {N_("API description"), "/openapi.json", 13, .in_footer = TRUE};
