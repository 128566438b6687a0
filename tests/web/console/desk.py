"""A member of staff at the console, through Flask's test client or in a browser."""

import io

from arena.config.paths import LeaguePaths
from arena.league import open_league
from arena.operations.invitations import confirm_delivery
from arena.operations.staff import invite_staff
from tests.web.helpers import bearer


def staff_token(league, name="Tess Teacher", role="teacher"):
    with open_league(LeaguePaths(league.file)) as opened:
        invitations = invite_staff(opened, name, role, replace=True)
        confirm_delivery(opened, invitations)
    return invitations.made[0].token


class Desk:
    """Addresses are from the top of the site, with no leading slash."""

    def __init__(self, client, token):
        self.client = client
        self.token = token

    def page(self, address, status=200):
        response = self.client.get(f"/{address}", headers={"Accept": "text/html", **bearer(self.token)})
        assert response.status_code == status, response.text
        return response.text

    def send(self, address, status=200, **fields):
        """Send a form, and give the answer. A file is a pair of its name and its bytes."""
        data = {
            name: (io.BytesIO(value[1]), value[0]) if isinstance(value, tuple) else value
            for name, value in fields.items()
        }
        headers = {"Accept": "application/json", **bearer(self.token)}
        response = self.client.post(f"/{address}", data=data, headers=headers)
        assert response.status_code == status, response.text
        return response.json


def sign_in(page, site, token, address="console.html"):
    """Sign a browser in, as somebody who follows a link to the console would."""
    page.goto(f"{site}console/staff.html")
    page.get_by_label("Token").fill(token)
    with page.expect_navigation():
        page.get_by_role("button", name="Sign in").click()
    page.goto(site + address)
