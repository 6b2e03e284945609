/* A child process that runs parsers, with no key, database, file or network, under the sandbox.*
 * limits. It starts on first use and stays. An input that it fails on gets one error, and the next
 * gets a new child. A sandbox belongs to one thread at a time.
 *
 * A reply has its parser's type and size, and valid strings. Trust nothing else about it. */
#pragma once

#include "net/client.h"
#include "sandbox/parser.h"

#define SANDBOX_ERROR (sandbox_error_quark())
GQuark sandbox_error_quark(void);

/* Messages are public: they hold nothing of the input. */
typedef enum {
    SANDBOX_CANNOT_START, /* which says nothing about the input */
    SANDBOX_FAILED,       /* a crash, a limit or a malformed reply */
} SandboxError;

typedef struct Sandbox Sandbox;

/* The caller frees, after ending any calls. */
Sandbox *sandbox_new(const Settings *settings);
void sandbox_free(Sandbox *sandbox);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sandbox, sandbox_free)

/* One whose child may read the NULL-ended `folders`, apart from the folder `hidden`. */
Sandbox *sandbox_new_reading(const Settings *settings, const char *const *folders,
                             const char *hidden);

typedef struct {
    const Parser *parser;
    GVariant *value;      /* a floating reference is taken */
    double extra_seconds; /* for work that has a time limit of its own */
} SandboxRequest;

/* Blocks. The caller unrefs the reply. */
MUST_CHECK GVariant *sandbox_ask(Sandbox *sandbox, SandboxRequest request, GError **error);

/* For a thread that must not block. */
typedef struct SandboxCall SandboxCall;

/* Called once, from the client's loop, with either argument NULL. Both are borrowed. */
typedef void (*SandboxDoneFunc)(GVariant *reply, const GError *error, gpointer data);

/* Calls are answered in order, and the time limit of each starts with its turn. All that are
 * pending must share one client. */
SandboxCall *sandbox_start(Sandbox *sandbox, NetClient *loop, SandboxRequest request,
                           SandboxDoneFunc on_done, gpointer data);

/* Ends a call that is not yet done, without calling back. */
void sandbox_cancel(SandboxCall *call);

/* The error for a reply that has the right type but makes no sense. Always NULL. */
gpointer sandbox_refuse_reply(const Parser *parser, GError **error);
