#include "formats/project/launch_options.h"

#include "formats/project/secret_signs.h"
#include "formats/project/words.h"

#include <string.h>

// NOLINTBEGIN(bugprone-suspicious-missing-comma): long lists are split over lines

/* npm, pnpm, Yarn and Bun. */
const OptionSet npm_options = {{
    [OPTION_FLAG] = "-y --yes --no -q --quiet -s --silent --verbose -g --global -D --save-dev -E "
                    "--save-exact --offline --prefer-offline --prefer-online --ignore-scripts "
                    "--ignore-existing --legacy-peer-deps --if-present --force -f --bun -b --watch "
                    "--hot --smol --frozen-lockfile --production",
    [OPTION_ANY_WORKSPACE] = "--workspaces -ws -r --recursive",
    [OPTION_IGNORED] = "--cache --loglevel --omit --include --reporter --allow-build",
    [OPTION_TAG] = "--tag",
    [OPTION_CHOICE] = "--before --minimum-release-age --min-release-age",
    [OPTION_PACKAGE] = "-p --package",
    [OPTION_REGISTRY] = "--registry --reg --regi --regis --regist --registr",
    [OPTION_FOLDER] = "--prefix --cwd -C --dir",
    [OPTION_WORKSPACE] = "-w --workspace --filter -F",
    [OPTION_SETTINGS] = "--userconfig --globalconfig --env-file --config",
    [OPTION_PRELOAD] = "--preload",
    [OPTION_LINE] = "-c --call",
    [OPTION_INLINE] = "-e --eval",
}};

/* uv, pip, pipx, Poetry and their like. */
const OptionSet python_tool_options = {{
    [OPTION_FLAG] =
        "-q -qq --quiet -v --verbose -n --isolated --refresh --offline --frozen --locked "
        "--native-tls --active --script -s --all-extras --reinstall --exact --system --user -U "
        "--upgrade --pre --force --force-reinstall --break-system-packages "
        "--disable-pip-version-check --prefer-binary --managed-python",
    [OPTION_ANY_WORKSPACE] = "--all-packages",
    [OPTION_IGNORED] = "-p --python --extra --group --cache-dir --python-preference "
                       "--link-mode --color --refresh-package --index-strategy --target -t "
                       "--timeout --retries --trusted-host",
    [OPTION_CHOICE] = "--prerelease --resolution --exclude-newer --exclude-newer-package",
    [OPTION_OTHER_SOURCE] = "--extra-index-url -f --find-links --pip-args",
    [OPTION_PACKAGE] = "--from --spec",
    [OPTION_EXTRA_PACKAGES] = "--with -w --with-editable -e --editable",
    [OPTION_REQUIREMENTS] =
        "-r --requirement --with-requirements -c --constraint --constraints --overrides",
    [OPTION_REGISTRY] = "-i --index-url --index --default-index",
    [OPTION_FOLDER] = "--directory --project -C",
    [OPTION_WORKSPACE] = "--package",
    [OPTION_SETTINGS] = "--env-file --config-file",
    [OPTION_MODULE] = "-m --module",
}};

const OptionSet container_options = {{
    [OPTION_FLAG] = "-i -t -d -it -ti -di -dit -itd -P -q --rm --init --interactive --tty --detach "
                    "--privileged --read-only --quiet --publish-all --sig-proxy",
    [OPTION_IGNORED] =
        "-v --volume --mount -p --publish --name --network --net -u --user -w --workdir --platform "
        "--pull -l --label -m --memory --cpus --add-host --cap-add --cap-drop --security-opt "
        "--tmpfs -h --hostname --device --gpus --dns --shm-size --ipc --pid --userns --ulimit "
        "--restart --log-driver --log-opt --pids-limit --group-add --volumes-from -a --attach "
        "--context -H --host",
    [OPTION_SETTINGS] = "--env-file",
    [OPTION_ENTRY] = "--entrypoint",
    [OPTION_VARIABLE] = "-e --env",
}};

const OptionSet node_options = {{
    [OPTION_FLAG] = "-v --version --watch --enable-source-maps --experimental-strip-types "
                    "--inspect --esm -T --transpile-only --check -c",
    [OPTION_IGNORED] = "-C --conditions --title --input-type",
    [OPTION_SETTINGS] = "--env-file --env-file-if-exists --tsconfig -P --project",
    [OPTION_PRELOAD] = "-r --require --import --loader --experimental-loader",
    [OPTION_INLINE] = "-e --eval -p --print -pe",
}};

const OptionSet python_options = {{
    [OPTION_FLAG] = "-u -B -E -I -O -OO -s -S -P -q -V --version -3",
    [OPTION_IGNORED] = "-W -X",
    [OPTION_INLINE] = "-c",
    [OPTION_MODULE] = "-m -um -Im",
}};

const OptionSet deno_options = {{
    [OPTION_FLAG] =
        "-A -N -R -W -E -S -q --quiet --allow-all --allow-net --allow-read --allow-write "
        "--allow-env --allow-run --allow-sys --allow-ffi --node-modules-dir --unstable --env-file",
    [OPTION_SETTINGS] = "-c --config --import-map",
}};

/* Ruby, Perl, PHP and the others whose code is not followed. */
const OptionSet other_interpreter_options = {{
    [OPTION_FLAG] = "-w -v -jar",
    [OPTION_INLINE] = "-e -E -ne -pe -r",
}};

// NOLINTEND(bugprone-suspicious-missing-comma)

OptionRole option_role(const OptionSet *set, const char *name)
{
    for (int role = OPTION_FLAG; role < OPTION_ROLE_COUNT; role++)
        if (word_is_in(name, set->names[role]))
            return (OptionRole)role;
    if (g_str_has_prefix(name, "--@") && g_str_has_suffix(name, ":registry"))
        return OPTION_REGISTRY;
    /* Taken for a package, its value would be written into the lock. */
    if (naming_of(name) >= NAMED_DOUBTFUL && name[1] == '-')
        return OPTION_IGNORED;
    return g_str_has_prefix(name, "--no-") ? OPTION_FLAG : OPTION_UNKNOWN;
}
