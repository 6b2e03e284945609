/* The options that say which registry a run asks. */
#pragma once

#include "app/gate/facts.h"
#include "cli/command.h"

// clang-format off
#define FACTS_OPTIONS \
    {"registry", "URL", "Take facts from this Assay server (default: $ASSAY_REGISTRY)"}, \
    {"export", "PATH", "Take facts from a signed export; needs --key"}, \
    {"key", "FILE", "A public key that may have signed the export; may be repeated"}, \
    {"lock-only", NULL, "Ask no registry, not even the data folder's"}
#define REPORT_OPTION \
    {"report", "NAME", "Tell the registry what is used, under this name; see $ASSAY_REPORT_TOKEN"}
// clang-format on

/* It borrows from the call. */
FactsChoice facts_choice_of(const Invocation *call);
