#include "app/guard/guard.h"

#include "app/guard/memory.h"
#include "app/guard/session.h"

static Approval *remembered(const App *app, const char *id, GError **error)
{
    g_autoptr(json_t) list = NULL;
    return guard_memory_prepare(app, error) &&
                   guard_memory_read(app, id, MEMORY_FIRST, &list, error)
               ? approval_new(APPROVED_BY_MEMORY, NULL, list)
               : NULL;
}

gboolean guard_run(App *app, const GuardRequest *request, GuardOutcome *outcome, GError **error)
{
    ShortText id = guard_server_id(request->command);
    g_autofree char *program = g_filename_display_basename(request->command[0]);
    Approval *approval = request->against ? approval_read(app, request->against, error)
                                          : remembered(app, id.text, error);
    g_autoptr(Screen) screen = approval ? screen_new(app, id.text, program, approval, error) : NULL;
    return screen && guard_session_run(app, screen, request->command, &(Renewals){-1},
                                       &outcome->status, error);
}
