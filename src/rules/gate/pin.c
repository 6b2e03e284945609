#include "rules/gate/pin.h"

#include "base/text.h"
#include "base/text_map.h"

#include <string.h>

GTree *digests_new(void)
{
    return text_map_new(g_free);
}

static void pinned_package_free(PinnedPackage *pinned)
{
    package_free(pinned->package);
    g_free(pinned->index);
    g_free(pinned->installed);
    g_free(pinned->integrity);
    g_free(pinned->release.version);
    g_free(pinned->release.digest);
    g_free(pinned);
}

static void accepted_free(AcceptedReason *accepted)
{
    g_free(accepted->code);
    g_free(accepted->about);
    g_free(accepted->target);
    g_free(accepted->file);
    g_free(accepted->excerpt);
    g_free(accepted->acceptance.by);
    g_free(accepted->acceptance.reason);
    g_free(accepted);
}

Pin *pin_new(void)
{
    Pin *pin = g_new(Pin, 1);
    *pin = (Pin){
        .format = PIN_FORMAT,
        .packages = g_ptr_array_new_with_free_func((GDestroyNotify)pinned_package_free),
        .files = digests_new(),
        .folders = digests_new(),
        .behaviour = behaviour_new(),
        .accepted = g_ptr_array_new_with_free_func((GDestroyNotify)accepted_free),
    };
    return pin;
}

void pin_free(Pin *pin)
{
    if (!pin)
        return;
    json_decref(pin->config);
    json_decref(pin->inputs);
    g_ptr_array_unref(pin->packages);
    g_tree_unref(pin->files);
    g_tree_unref(pin->folders);
    g_free(pin->digest);
    json_decref(pin->tools);
    g_free(pin->instructions);
    behaviour_free(pin->behaviour);
    g_ptr_array_unref(pin->accepted);
    g_free(pin);
}

gboolean pin_is_empty(const Pin *pin)
{
    return json_object_size(pin->config) == 0 && !pin->inputs && pin->packages->len == 0 &&
           g_tree_nnodes(pin->files) == 0 && g_tree_nnodes(pin->folders) == 0 && !pin->digest;
}

PinnedPackage *pin_add_package(Pin *pin, Package *package)
{
    PinnedPackage *pinned = g_new0(PinnedPackage, 1);
    pinned->package = package;
    g_ptr_array_add(pin->packages, pinned);
    return pinned;
}

AcceptedReason *pin_add_accepted(Pin *pin, const AcceptedReason *model)
{
    AcceptedReason *copy = g_new(AcceptedReason, 1);
    *copy = (AcceptedReason){
        g_strdup(model->code),
        g_strdup(model->about),
        g_strdup(model->target),
        g_strdup(model->file),
        g_strdup(model->excerpt),
        {g_strdup(model->acceptance.by), g_strdup(model->acceptance.reason)},
    };
    g_ptr_array_add(pin->accepted, copy);
    return copy;
}

/* The `nth` of those with that name, from 0. */
static const PinnedPackage *find_package(const Pin *pin, const Package *like, guint nth)
{
    for (guint i = 0; i < pin->packages->len; i++) {
        const PinnedPackage *each = pin->packages->pdata[i];
        if (each->package->ecosystem == like->ecosystem &&
            text_equal(each->package->name, like->name) && nth-- == 0)
            return each;
    }
    return NULL;
}

const PinnedPackage *pin_counterpart(const PinnedPackage *pinned, const Pin *own, const Pin *other)
{
    guint nth = 0;
    while (find_package(own, pinned->package, nth) != pinned)
        nth++;
    return find_package(other, pinned->package, nth);
}

const AcceptedReason *pin_find_accepted(const Pin *pin, const AcceptedReason *sought)
{
    for (guint i = 0; pin && i < pin->accepted->len; i++) {
        const AcceptedReason *each = pin->accepted->pdata[i];
        if (text_equal(each->code, sought->code) && text_equal(each->about, sought->about) &&
            text_equal(each->target, sought->target) && text_equal(each->file, sought->file) &&
            text_equal(each->excerpt, sought->excerpt))
            return each;
    }
    return NULL;
}
