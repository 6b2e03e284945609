/* The scanner that targets share, since compiling its patterns takes longer than any input. */
#pragma once

#include "scan/scanner.h"

const Scanner *shared_scanner(void);
const Scanner *shared_scanner_without_sieve(void);
