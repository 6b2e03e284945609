"""docs/limits.md agrees with the code."""

import re

from support.program import ROOT

SOURCE = ROOT / "src"
TEXTS = {
    str(path.relative_to(SOURCE)): re.sub(r"/\*.*?\*/", "", path.read_text(), flags=re.DOTALL)
    for path in SOURCE.rglob("*.[ch]")
}
ROWS = [
    [cell.strip() for cell in line.split("|")[1:-1]]
    for line in (ROOT / "docs" / "limits.md").read_text().splitlines() if line.endswith("` |")
]
UNITS = {"KiB": 2**10, "MiB": 2**20, "GiB": 2**30, "minute": 60, "hour": 3600}
UNITS_OF_NAMES = {"_KIB": 2**10, "_mib": 2**20, "_megabytes": 2**20, "_US": 1e-6}

# No input is refused or cut short by these.
NOT_LIMITS = {
    "MAX_GREETING_BYTES", "MAX_BULK_BYTES", "MOST_BYTES_TO_PACK", "MAX_KEY_BYTES", "MAX_MATCH_BYTES",
    "MAX_LABEL_BYTES", "LABEL_MAX_BYTES", "MAX_REVISION_BYTES", "MAX_BYTES_SHOWN_WHOLE", "MAX_PASSAGE_BYTES",
    "MAX_STORED_BYTES",
}


def definition(name, text):
    found = re.search(rf"^#define {name} (.+)$|^ +{name} = ([^,\n]+)", text, re.MULTILINE)
    return found and (found[1] or found[2])


def evaluate(expression, file):
    def value_of(name):
        texts = [TEXTS[file], *(text for path, text in TEXTS.items() if path.endswith(".h")),
                 "#define G_USEC_PER_SEC 1000000"]
        return f"({evaluate(next(filter(None, (definition(name[0], text) for text in texts))), file)})"

    arithmetic = re.sub(r"\b[A-Z]\w+", value_of, re.sub(r"\((size_t|gint64)\)", "", expression))
    assert re.fullmatch(r"[\d\s()*<+]+", arithmetic), expression
    return eval(arithmetic)


def values(file, name):
    """One for a constant or a setting; every number in it for a structure."""
    scale = next((factor for ending, factor in UNITS_OF_NAMES.items() if name.endswith(ending)), 1)
    if "." in name:
        settings = "".join(text for path, text in TEXTS.items() if path.startswith("settings/"))
        return [float(re.search(rf'\{{"{name}",\s+\w+,\s+"([\d.]+)"', settings)[1]) * scale]
    assert file, f"name the file that defines {name}"
    if name.isupper():
        expression = definition(name, TEXTS[file])
        assert expression, f"{file} does not define {name}"
        return [round(evaluate(expression, file) * scale)]
    members = re.search(rf"\b{name}(\[\])? = (\{{.*?\}});", TEXTS[file], re.DOTALL)[2]
    return [evaluate(member, file) for member in re.findall(r"\b(?:\d+|[A-Z]+_SECONDS)\b", members)]


def files_defining(name):
    return [file for file, text in TEXTS.items() if name in text and definition(name, text)]


def sources(cell):
    """A constant's file is named before it only where several define that name."""
    file = None
    for name in re.findall(r"`(.+?)`", cell):
        if name in TEXTS:
            file = name
        elif name.isupper() and len(files := files_defining(name)) == 1:
            yield files[0], name
        else:
            yield file, name


def test_each_figure_is_the_one_in_the_code():
    wrong = []
    for what, limit, _, defined_by in ROWS:
        stated = [
            int(number.replace(",", "")) * UNITS.get(unit, 1)
            for number, unit in re.findall(rf"(\d+(?:,\d{{3}})*)(?: ({'|'.join(UNITS)}))?", limit)
        ]
        named = list(sources(defined_by))
        actual = [value for file, name in named for value in values(file, name)]
        remaining = iter(actual)
        has_structure = any(name.islower() and "." not in name for _, name in named)
        if not (all(figure in remaining for figure in stated) if has_structure else stated == actual):
            wrong.append(f"{what}: says {stated}, but the code has {actual}")
    assert len(ROWS) > 80 and wrong == []


def test_each_ceiling_on_bytes_or_depth_is_in_the_table():
    listed = {source for row in ROWS for source in sources(row[3])}
    missing = [
        f"{file} {name}" for file, text in TEXTS.items()
        for name in set(re.findall(r"\b\w*(?:MAX|MOST)_\w*(?:BYTES|DEPTH)\w*", text))
        if definition(name, text) and (file, name) not in listed and name not in NOT_LIMITS
    ]
    assert missing == []
