#include "rules/method.h"

#include "base/text.h"

#include <string.h>

json_t *method_versions(void)
{
    json_t *versions = json_pack("{s:s, s:s}", "lifecycle", present_lifecycle.version, "trust",
                                 present_trust.version);
    for (const Axis *const *axis = axes; *axis; axis++)
        if ((*axis)->version)
            member_set_text(versions, (*axis)->name, (*axis)->version);
    return versions;
}

Methods methods_present(void)
{
    g_autoptr(json_t) versions = method_versions();
    return methods_named(versions);
}

Methods methods_named(const json_t *versions)
{
    return methods_named_among(versions, axes);
}

Methods methods_named_among(const json_t *versions, const Axis *const *newest)
{
    Methods methods = {&present_lifecycle, &present_trust};
    while (methods.lifecycle &&
           !text_equal(methods.lifecycle->version, member_text(versions, "lifecycle")))
        methods.lifecycle = methods.lifecycle->previous;
    while (methods.trust && !text_equal(methods.trust->version, member_text(versions, "trust")))
        methods.trust = methods.trust->previous;

    size_t found = (size_t)(methods.lifecycle != NULL) + (methods.trust != NULL), count = 0;
    for (; *newest; newest++) {
        const Axis *axis = *newest;
        while (axis && !text_equal(axis->version, member_text(versions, axis->name)))
            axis = axis->previous;
        if (!axis)
            continue;
        g_assert(count < MAX_AXES);
        methods.axes[count++] = axis;
        found += axis->version != NULL;
    }
    methods.is_whole = methods.lifecycle && methods.trust && found == json_object_size(versions);
    return methods;
}

gboolean methods_equal(const Methods *a, const Methods *b)
{
    return a->lifecycle == b->lifecycle && a->trust == b->trust &&
           memcmp(a->axes, b->axes, sizeof a->axes) == 0;
}

json_t *methods_checkable_part(const Methods *methods, const json_t *document)
{
    if (!document || methods->is_whole)
        return json_incref((json_t *)document);
    json_t *part = json_copy((json_t *)document), *states = json_object();
    for (const Axis *const *axis = methods->axes; *axis; axis++)
        member_set(states, (*axis)->name,
                   json_or_null(member_get(member_get(document, "axes"), (*axis)->name)));
    member_set(part, "axes", states);
    if (!methods->lifecycle)
        json_object_del(part, "state");
    if (!methods->trust) {
        json_object_del(part, "trust");
        json_object_del(part, "health");
    }
    return part;
}
