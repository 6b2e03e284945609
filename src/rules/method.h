/* The methods that turn rows into a published document, each in one version. A publication names
 * the versions that made it, and is audited and explained by those. */
#pragma once

#include "rules/axis.h"
#include "rules/lifecycle.h"
#include "rules/trust.h"

enum {
    MAX_AXES = 32
};

/* A method is NULL, or left out, when it is named in a version that this program lacks. */
typedef struct {
    const LifecycleMethod *lifecycle;
    const TrustMethod *trust;
    const Axis *axes[MAX_AXES + 1]; /* NULL-ended */
    gboolean is_whole;              /* none is lacking */
} Methods;

Methods methods_present(void);

/* Those that a publication names. An axis that it does not name came later, and is left out. */
Methods methods_named(const json_t *versions);

/* The same among other axes than the program's own. `newest` is NULL-ended. */
Methods methods_named_among(const json_t *versions, const Axis *const *newest);

gboolean methods_equal(const Methods *a, const Methods *b);

/* The present version of each method, by its name. The caller unrefs. */
json_t *method_versions(void);

/* A published document, less whatever came from a method that is lacking. The caller unrefs. */
json_t *methods_checkable_part(const Methods *methods, const json_t *document);
