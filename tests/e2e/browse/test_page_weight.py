"""No list passes 100 KB, whatever its entries are called."""

from urllib.parse import quote, unquote

import pytest

from support.pages import days_ago, ids_on, pages_from

COUNT = 130


def heavy_entry(number, letter, filler):
    """Every text is as long as a roster allows, in the characters that weigh most in an address or in HTML."""
    return {
        "id": f"{number:03}".ljust(200, letter), "name": "heavy ".ljust(300, filler), "description": filler * 400,
        "category": str(0 if number % 3 else number).ljust(100, filler), "repo": f"{'o' * 39}/{number:r<100}",
        "listing_status": "legacy" if number >= COUNT - 12 else "listed", "license": "NONE", "archived": True,
        "interfaces": [f"{place}".ljust(60, filler) for place in range(5)],
    }


@pytest.mark.parametrize("letter, filler", [("\U00020000", "\U00020000"), ("x", '"')])
def test_heavy_rows_move_to_the_next_page(assay, letter, filler):
    entries = [heavy_entry(number, letter, filler) for number in range(COUNT)]
    assay.add(*({**entry, "stars": (9, 9999)[(number + step) % 2], "observed_at": days_ago(5 - step)}
                for step in range(2) for number, entry in enumerate(entries)))
    category, ids = quote(entries[1]["category"]), quote(",".join(entry["id"] for entry in entries[:3]))
    with assay.serve("--no-jobs") as site:
        searched = list(pages_from(site, "/search?q=heavy"))
        others = [site.get(path) for path in (
            "/", "/?lang=zh-Hant", "/categories", f"/categories?category={category}", "/movers", "/changes",
            f"/search?category={category}&q={quote('heavy'.ljust(200, chr(0x2014)))}", f"/compare?ids={ids}")]
    assert sorted(unquote(entry) for page in searched for entry in ids_on(page)) == [entry["id"] for entry in entries]
    assert all(ids_on(page) for page in others)
    assert 60_000 < max(len(page.body) for page in searched + others) < 100_000
