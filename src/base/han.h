/* Chinese characters, whichever script they were written in. */
#pragma once

/* Valid UTF-8, with each Traditional character as its Simplified form, for comparing and not for
 * showing. It changes nothing where the C library lacks the converter. The caller frees. */
char *han_fold(const char *text);
