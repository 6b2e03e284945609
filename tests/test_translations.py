"""Every language has every marked text, with the same values and markup as the English."""

import csv
import runpy

import pytest

from support.program import ROOT

messages = runpy.run_path(str(ROOT / "tools/messages.py"))
each_language = pytest.mark.parametrize("tag", [folder.name for folder in messages["LOCALES"].iterdir()])


@each_language
def test_marked_text_is_translated(tag):
    assert [f"{file.name}: {text}" for text, file in messages["missing"](tag).items()] == []


@each_language
def test_translations_keep_their_placeholders(tag):
    assert [
        f"{file.name}: {english}" for file, catalogue in messages["catalogues"](tag).items()
        for english, translation in catalogue.items() if not messages["keeps_placeholders"](english, translation)
    ] == []


@pytest.mark.parametrize("english, translation", [
    ("{{n|count}} runs", "{{n}} 次"), ("<b>New</b>", "新"), ("%s of %d", "{1}"), ("100%% of %s", "{1}{2}"), ("Yes", ""),
])
def test_a_lost_or_invented_placeholder_is_noticed(english, translation):
    assert not messages["keeps_placeholders"](english, translation)


def test_marked_text_with_values_has_a_code_of_its_own():
    marked = [text for text, file in messages["marked"]().items() if file.suffix == ".c"]
    codes = [found[1] for text in marked if (found := messages["CODE"].match(text))]
    assert len(codes) == len(set(codes)) > 100
    formats = [text for text in marked if any(messages["CONVERSION"].findall(text))]
    assert [text for text in formats if not messages["CODE"].match(text)] == []


@each_language
def test_a_text_has_one_translation(tag):
    seen = {}
    assert [
        f"{file.name}: {english}" for file, catalogue in messages["catalogues"](tag).items()
        for english, translation in catalogue.items() if seen.setdefault(english, translation) != translation
    ] == []


@each_language
def test_no_translation_outlives_its_text(tag):
    assert messages["unused"](tag) == []


@each_language
def test_the_starter_roster_is_translated(tag):
    rows = csv.DictReader(line for line in (ROOT / "data/starter-roster.csv").open() if not line.startswith("#"))
    said = {row[column] for row in rows for column in ("category", "description")} - {""}
    assert said - set(messages["catalogues"](tag)[messages["LOCALES"] / tag / messages["LISTINGS"]]) == set()
