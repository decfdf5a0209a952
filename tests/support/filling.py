"""The served project of orders, and a way to fill in its forms without a browser."""

from contextlib import contextmanager

from lxml import html

from firms import open_firm, words_of
from helpers import store_edits

ORDER_STAFF = """
[users]
bea = { roles = ["buyer"] }
pat = { roles = ["packer"] }
viv = { roles = ["weigher"] }
kim = { roles = ["boss"] }

[actions.place_order]
roles = ["buyer"]
approvers = ["boss"]

[functions.chase]
sandbox = false
"""


@contextmanager
def open_orders(folder, settings=ORDER_STAFF, database=None):
    """Serve the project with 20 suppliers, of which the even ones are in the EU."""

    def record(_client, edits):
        for n in range(20):
            name = {12: "Müller Metall", 13: "Müller Overseas"}.get(n, f"Supplier {n}")
            edits.objects.Supplier.create(n, name=name, region="US" if n % 2 else "EU")

    with open_firm(folder, settings, database=database, name="orders") as firm:
        store_edits(firm.project, record)
        yield firm


def new_order(project, id, **values):
    """Create an order, and return a function that loads it as it is then."""
    values = {"title": "Bolts", **values}
    store_edits(project, lambda _, edits: edits.objects.Order.create(id, **values))
    return lambda: project.client.ontology.objects.Order.get(id)


def change_order(project, id, **values):
    def record(_client, edits):
        for name, value in values.items():
            setattr(edits.objects.Order.edit(id), name, value)

    store_edits(project, record)


class Page:
    """A page with a form, which is sent as a browser without JavaScript would send it."""

    def __init__(self, http, response):
        self.http, self.status, self.path = http, response.status_code, response.url.path
        self.main = html.fromstring(response.text).find(".//main")
        self.text = words_of(self.main)

    @classmethod
    def at(cls, firm, address, user=None):
        return cls(firm.http(user), firm.http(user).get(address))

    @property
    def problems(self):
        """The note beside each faulty field, by the field's name."""
        notes = self.main.find_class("problem")
        return {_short(x.getparent().get("id")).removesuffix("~about"): x.text for x in notes}

    @property
    def values(self):
        """What the form would send, by name."""
        values = {}
        for name, value in self.main.find(".//form").form_values():
            is_box = self.main.xpath(".//textarea[@name=$name]", name=name)
            text = (value or "").removeprefix("\n") if is_box else value or ""
            values.setdefault(_short(name), []).append(text.replace("\n", "\r\n"))
        return values

    def press(self, button, typed=None, files=()):
        """Send the form with these changes. `files` holds each input's name, filename and data."""
        data = {_long(x): each for x, each in {**self.values, **(typed or {})}.items()}
        data["do"] = f"value.{button}" if ":" in button else button
        sent = [(_long(name), (filename, content)) for name, filename, content in files]
        address = self.main.find(".//form").action
        response = self.http.post(address, data=data, files=sent, follow_redirects=True)
        return Page(self.http, response)


def _short(name):
    return name.removeprefix("value.")


def _long(name):
    is_own = name in ("csrf", "once", "summary", "seen", "preview", "fingerprint")
    return name if is_own else f"value.{name}"
