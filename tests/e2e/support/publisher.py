"""A publisher's site, which registers itself with a registry."""

from support.http_server import HttpServer

CHALLENGE = "/.well-known/cbc-challenge"


class Publisher(HttpServer):
    def __init__(self, site, **options):
        super().__init__({"/": "<h1>Ledger Helper matches invoices</h1>"}, **options)
        self.site = site

    def proof(self):
        """Asks for a nonce and serves it."""
        issued = self.site.get(f"/v1/submissions/nonce?domain={self.authority}").json()
        self.routes[CHALLENGE] = issued["nonce"] + "\n"
        return {"domain": self.authority, "nonce": issued["nonce"], "token": issued["token"]}

    def listing(self, **fields):
        return {"name": "Ledger Helper", "homepage": self.url + "/", **fields}

    def send(self, proof=None, **members):
        return self.site.post("/v1/submissions", {**(proof or self.proof()), **members})

    def submit(self, proof=None, **fields):
        return self.send(proof, **self.listing(**fields))


def allow_local_proofs(assay):
    assay.set("net.allow", "127.0.0.0/8")
    assay.set("submissions.allow_http", "true")
    return assay
