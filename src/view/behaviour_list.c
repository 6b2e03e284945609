#include "view/behaviour_list.h"

#include "base/translatable.h"
#include "record/behaviour.h"

json_t *behaviour_context(const json_t *behaviour)
{
    static const char *const labels[BEHAVIOUR_KIND_COUNT] = {
        N_("Contacts"), N_("Reads"), N_("Uses the keys"), N_("Runs the programs")};
    if (!behaviour)
        return json_null();
    json_t *kinds = json_array();
    for (BehaviourKind kind = 0; kind < BEHAVIOUR_KIND_COUNT; kind++) {
        json_t *items = member_get(behaviour, behaviour_kind_name(kind));
        if (json_array_size(items))
            json_array_append_new(kinds,
                                  json_pack("{ss sO}", "label", labels[kind], "items", items));
    }
    return json_pack("{so sb sb}", "kinds", kinds, "has_any", json_array_size(kinds) > 0,
                     "cut_short", member_is_true(behaviour, "cut_short"));
}
