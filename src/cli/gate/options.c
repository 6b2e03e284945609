#include "cli/gate/options.h"

#include "app/company/remote.h"

FactsChoice facts_choice_of(const Invocation *call)
{
    const char *registry = option_text(call, "registry");
    gboolean is_chosen =
        option_flag(call, "lock-only") || option_flag(call, "export") || option_flag(call, "data");
    return (FactsChoice){.lock_only = option_flag(call, "lock-only"),
                         .registry_url = is_chosen ? registry : remote_registry(registry),
                         .export_path = option_text(call, "export"),
                         .key_paths = option_list(call, "key")};
}
