/* Scores of the Common Vulnerability Scoring System. */
#pragma once

/* The base score of a vector of version 3 or 4, or -1 when the text is not one. */
double cvss_base_score(const char *vector);
