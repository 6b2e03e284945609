/* When a company's allowance stands in for a project's own approval. */
#pragma once

#include "app/gate/gate.h"

/* The allowance that covers the use and all that it runs, or NULL. The facts own it. */
const Decision *use_allowance(const Gate *gate, const Use *use);
