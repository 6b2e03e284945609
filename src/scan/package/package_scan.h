/* Reads a package's files for its tools, its behaviour and its findings, and runs none of them. */
#pragma once

#include "record/release.h"
#include "scan/scanner.h"

/* `package` is from formats/releases/files.h, and may gain gaps. With no scanner, only its manifest
 * and tools are read. The caller frees each result. */
ReleaseContents *package_scan(const Scanner *scanner, Skill *package, const char *name);
ReleaseContents *package_scan_archive(const Scanner *scanner, GBytes *archive, const char *name);
