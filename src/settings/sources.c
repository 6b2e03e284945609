#include "settings/settings.h"

static const Setting settings[] = {
    {"sources.github_url", SETTING_URL, "https://api.github.com",
     "GitHub's API. The only address that is ever sent GITHUB_TOKEN."},
    {"sources.npm_downloads_url", SETTING_URL, "https://api.npmjs.org", "npm's download counts."},
    {"sources.pypistats_url", SETTING_URL, "https://pypistats.org", "PyPI's download counts."},
    {"sources.depsdev_url", SETTING_URL, "https://api.deps.dev",
     "deps.dev, for releases, provenance and Scorecard's fallback."},
    {"sources.scorecard_url", SETTING_URL, "https://api.scorecard.dev", "OpenSSF Scorecard."},
    {"sources.osv_url", SETTING_URL, "https://api.osv.dev", "OSV, for advisories."},
    {"sources.hn_url", SETTING_URL, "https://hn.algolia.com", "Hacker News search."},
    {"sources.mcp_registry_url", SETTING_URL, "https://registry.modelcontextprotocol.io",
     "The MCP registry to sync from."},
    {"sources.npm_registry_url", SETTING_URL, NULL,
     "An npm registry to ask for releases and provenance, in place of deps.dev."},
    {"sources.pypi_index_url", SETTING_URL, NULL,
     "A PyPI index to ask for releases and provenance, in place of deps.dev."},
    {"sources.every_hours", SETTING_INTEGER, "24",
     "How often each source is asked about each entry.", .minimum = 1, .maximum = 24 * 366},
    {0},
};

const SettingGroup sources_settings = {settings};
