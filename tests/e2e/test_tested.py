"""The operator-tested tier."""


def test_a_verdict_carries_its_name_and_notes_and_changes_nothing_else(assay):
    assay.add({"name": "Helper", "repo": "example/helper", "stars": 10})
    before = assay.json("show", "helper")
    after = assay.json("tested", "helper", "keep-with-caveats", "--by", "Operator", "--notes", "Slow")

    tested = after["operator_tested"]
    assert (tested["verdict"], tested["by"], tested["notes"]) == ("keep_with_caveats", "Operator", "Slow")
    assert before["operator_tested"] is None
    assert all(after[axis] == before[axis] for axis in ("trust", "lifecycle", "verification"))

    assay.run("rebuild")
    assert assay.json("show", "helper")["operator_tested"] == tested


def test_pass_is_shown_as_passed_over(assay):
    assay.add({"name": "Helper"})
    assay.run("tested", "helper", "keep")
    assay.run("tested", "helper", "pass", "--notes", "Slow <b>starts</b>")
    with assay.serve("--no-jobs") as site:
        page = site.get("/agents/helper").text
    assert "<strong>passed over</strong>" in page and "Slow &lt;b&gt;" in page


def test_an_unknown_verdict_or_entry_is_refused(assay):
    assay.add({"name": "Helper"})
    assert "keep_with_caveats" in assay.run("tested", "helper", "great", status=2).stderr
    assay.run("tested", "nobody", "keep", status=2)


def test_an_import_can_neither_set_nor_clear_it(assay):
    assay.add({"name": "Tried"})
    assay.run("tested", "tried", "pass")
    assay.add({"name": "Tried", "operator_tested": None})
    assay.add({"name": "Untried", "operator_tested": {"verdict": "keep"}})
    assert assay.json("show", "tried")["operator_tested"]["verdict"] == "pass"
    assert assay.json("show", "untried")["operator_tested"] is None
