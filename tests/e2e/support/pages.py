"""Reading the site's lists as a reader would."""

import datetime
import html
import re


def ids_on(page):
    text = getattr(page, "text", page)
    return re.findall(r'class="name" href="/agents/([^"]+)"', text)


def link(page, relation):
    """The address of the next or previous page, or None."""
    found = re.search(rf'href="([^"]+)" rel="{relation}"', page.text)
    return found and html.unescape(found[1])


def pages_from(site, path, relation="next"):
    while path:
        page = site.get(path)
        assert page.status == 200, path
        yield page
        path = link(page, relation)


def words_of(markup):
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", markup)).split())


def row_of(page, entry):
    return next(row for row in re.split(r"<tr\b", page.text) if f'class="name" href="/agents/{entry}"' in row)


def days_ago(days):
    moment = datetime.datetime.now(datetime.timezone.utc) - datetime.timedelta(days=days)
    return moment.strftime("%Y-%m-%dT%H:%M:%SZ")
