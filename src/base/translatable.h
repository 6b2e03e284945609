/* Marks English text, or a printf format, that a page will show through the `t` filter. It changes
 * nothing; a test requires a translation of each marked text. See view/catalogue.h. */
#pragma once

#define N_(text) text
