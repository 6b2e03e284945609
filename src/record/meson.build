sources = files(
  'advisory.c', 'package_identity.c',
  'release.c',
  'version.c', 'version_pep440.c', 'version_semver.c',
  'behaviour.c',
  'address_template.c', 'claims.c', 'entry.c',  'finding.c', 'job.c', 'package.c', 'package_name.c', 'repo.c', 'row.c',
  'signal.c', 'skill_outline.c', 'state.c', 'waiver.c',
)
