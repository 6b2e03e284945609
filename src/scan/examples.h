/* Rules and facts carry examples, and must agree with them. */
#pragma once

#include "scan/engine.h"

/* Each appends what disagrees to `failures`. */
void examples_try_rule(const Engine *engine, const Rule *rule, GString *failures);
void examples_try_catalogue(const Engine *engine, GString *failures);
