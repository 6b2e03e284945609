#include "record/state.h"

static const char *const state_names[] = {"discovered", "candidate", "listed",
                                          "verified",   "warning",   "legacy",
                                          "delisted",   "rejected",  NULL};
static const char *const admission_names[] = {"discovery", "review",       "import",
                                              "sync",      "domain_proof", NULL};
static const char *const kinds[] = {KIND_AGENT, KIND_MCP, KIND_SKILL, NULL};

static int find_name(const char *name, const char *const *names, const char *what, GError **error)
{
    for (int i = 0; name && names[i]; i++)
        if (g_ascii_strcasecmp(name, names[i]) == 0)
            return i;
    g_autofree char *all = g_strjoinv(", ", (GStrv)names);
    g_set_error(error, ASSAY_ERROR, ERROR_INPUT, "'%s' is not a %s; the %ss are %s",
                name ? name : "", what, what, all);
    return -1;
}

const char *state_name(State state)
{
    return state_names[state];
}

const char *admission_name(Admission admission)
{
    return admission_names[admission];
}

gboolean state_parse(const char *name, State *state, GError **error)
{
    int position = find_name(name, state_names, "state", error);
    if (position >= 0)
        *state = (State)position;
    return position >= 0;
}

gboolean admission_parse(const char *name, Admission *admission)
{
    int position = find_name(name, admission_names, "way", NULL);
    if (position >= 0)
        *admission = (Admission)position;
    return position >= 0;
}

const char *kind_parse(const char *name, GError **error)
{
    int position = find_name(name, kinds, "kind", error);
    return position >= 0 ? kinds[position] : NULL;
}
