"""A served project with users, for the tests of the console."""

from contextlib import contextmanager
from functools import cache

import httpx
from lxml import html

from functions import Project
from helpers import SHOP_STAFF, copy_project, editing, store_edits
from serving import served


class Firm:
    """An open project and its server. `http(user)` is signed in to the console, once for each."""

    def __init__(self, project, server):
        self.project, self.server, self.url = project, server, server.url
        self.http = cache(self._signed_in)

    @property
    def contracts(self):
        return self.project.client.ontology.objects.Contract

    def stock(self):
        """Add one customer, and the contracts c-00 to c-59. The even ones are in the EU."""

        def record(_client, edits):
            edits.objects.Customer.create("acme", name="Acme Trading")
            for n in range(60):
                region = "US" if n % 2 else "EU"
                edits.objects.Contract.create(
                    f"c-{n:02}", region=region, margin=n + 7000, customer_id="acme"
                )

        store_edits(self.project, record)

    def propose(self, code, user="lee", **options):
        """Submit code as a user, and return the proposal's id."""
        project = self.project.as_user(user)
        return project.apply("execute_code_with_edits", editing(code), **options).id

    def attach(self, key, data, name):
        file = self.project.client.ontology.media.upload_media(data, name)
        return self.project.apply("attach", {"contract": key, "file": file}).id

    def page(self, address, user=None):
        """Return the `main` element of a page, fetched without a browser."""
        response = self.http(user).get(address).raise_for_status()
        return html.fromstring(response.text).find(".//main")

    def post(self, address, user=None, **fields):
        """Send a form with its CSRF token, without a browser, and return the response."""
        http = self.http(user)
        [csrf, *_] = html.fromstring(http.get("/objects").text).xpath("//*[@name='csrf']/@value")
        return http.post(address, data={"csrf": csrf, **fields}, follow_redirects=True)

    def _signed_in(self, user=None):
        http = httpx.Client(base_url=self.url, timeout=120, trust_env=False)
        form = html.fromstring(http.get("/sign-in").text).forms[0]
        http.post("/sign-in", data={**form.fields, "token": self.server.token(user)})
        return http


@contextmanager
def open_firm(folder, settings=SHOP_STAFF, *, database=None, name="shop"):
    """Copy a project from tests/projects, serve it, and yield its `Firm`. `database` is a URL."""
    if database:
        settings = f'database = "{database}"\n{settings}'
    copy_project(name, folder, settings)
    with Project.open(folder) as project, served(folder) as server:
        yield Firm(project, server)


def words_of(element):
    """Return an element's text, with each run of white space as one space."""
    return " ".join(element.text_content().split())
