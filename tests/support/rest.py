"""A REST client that works the same in this process and against a running server."""

import time

import httpx

from tests.support import files


def wait_for(probe, seconds=30):
    """Call `probe` until it returns something true, and return that."""
    deadline = time.monotonic() + seconds
    while not (result := probe()):
        assert time.monotonic() < deadline, f"Timed out after {seconds} s"
        time.sleep(0.02)
    return result


class Rest:
    """A client for one account. In tests with no worker process, `work` runs the queued jobs."""

    def __init__(self, address, token, transport=None, work=lambda: None):
        headers = {"Authorization": f"Token {token}"} if token else {}
        self.http = httpx.Client(
            base_url=f"{address}/api/v1/",
            headers=headers,
            transport=transport,
            trust_env=False,
            timeout=120,
        )
        self.work = work

    def get(self, path, **params):
        return self._json(self.http.get(path, params=params or None))

    def post(self, path, **body):
        return self._json(self.http.post(path, json=body))

    def patch(self, path, **body):
        return self._json(self.http.patch(path, json=body))

    def project(self, name="Zoo"):
        return self.post("projects/", name=name)["id"]

    def upload(self, project, content, media=None, filename="predictions.csv", **options):
        sent = {"file": (filename, content)} | ({"media": ("media.zip", media)} if media else {})
        return self.http.post(f"projects/{project}/runs/", files=sent, data=options)

    def finished(self, job):
        """Wait until the job is done or has failed, and return it."""

        def ended():
            self.work()
            state = self.get(f"jobs/{job}/")
            return state if state["state"] in ("done", "failed") else None

        return wait_for(ended, 120)

    def run(self, content=None, project=None, **options):
        """Import predictions, by default into a new project, and return the run."""
        accepted = self._json(
            self.upload(project or self.project(), content or files.predictions(), **options)
        )
        job = self.finished(accepted["job"])
        assert job["state"] == "done", job["error"]
        return self.get(f"runs/{accepted['id']}/")

    def refusal(self, content, project=None, **options):
        """Import a file that must be refused, and return the error message."""
        response = self.upload(project or self.project(), content, **options)
        if response.status_code == 400:
            return response.json()["detail"]
        job = self.finished(response.json()["job"])
        assert job["state"] == "failed"
        return job["error"]

    def preview(self, project, content=None, **options):
        parts = {name: (None, str(value)) for name, value in options.items()}
        parts |= {"file": ("predictions.csv", content)} if content else {}
        response = self.http.post(f"projects/{project}/previews/", files=parts)
        return self.finished(self._json(response)["job"])

    def sheet(self, content=None, project=None, **options):
        run = self.run(content, project, **options)
        return Sheet(self, run["sheet"])

    def audit(self, run, part, **body):
        opened = self.post(f"runs/{run}/audits/", part=part, **body)
        assert self.finished(opened["job"])["state"] == "done"
        return opened["id"]

    def corrected(self, run):
        """Wait until the run is scored on the corrected labels, and return its splits."""

        def scored():
            self.work()
            return self.get(f"runs/{run}/", labels="corrected").get("splits")

        return wait_for(scored)

    def computed(self, path, **params):
        """Wait for an analysis, and return its JSON."""
        return self._json(self.when_ready(path, **params))

    def when_ready(self, path, **params):
        """Repeat a GET until its status is no longer 202, and return the response."""

        def ready():
            response = self.http.get(path, params=params or None)
            return self.work() if response.status_code == 202 else response

        return wait_for(ready, 120)

    def refused(self, path, **params):
        """Wait for an analysis that must be refused, and return the error message."""
        response = self.when_ready(path, **params)
        assert response.status_code == 400, response.text
        return response.json()["detail"]

    def compare(self, base, other, **params):
        return self.computed(f"runs/{base}/compare/{other}/", **params)

    def _json(self, response):
        assert response.is_success, f"{response.status_code} {response.text}"
        return response.json() if response.content else None


class Sheet:
    """One sheet, as one account reads and edits it through REST."""

    def __init__(self, rest, sheet_id):
        self.rest, self.id, self.path = rest, sheet_id, f"sheets/{sheet_id}/"
        details = rest.get(self.path)
        self.project, self.run = details["project"], details["run"]

    def as_seen_by(self, rest):
        return Sheet(rest, self.id)

    def rows(self, **params):
        return self.rest.get(f"{self.path}rows/", **{"limit": 1000} | params)["results"]

    def ids(self, **params):
        return [row["example"] for row in self.rows(**params)]

    def row(self, example):
        return next(row for row in self.rows(scope="all") if row["example"] == example)

    def category(self, name, **fields):
        return self.rest.post(f"projects/{self.project}/categories/", name=name, **fields)["id"]

    def send(self, *edits, **body):
        """Post edits that may be refused, and return the response."""
        return self.rest.http.post(f"{self.path}edits/", json={"edits": edits, **body})

    def edit(self, *edits, **body):
        return self.rest.post(f"{self.path}edits/", edits=edits, **body)["revision"]

    def tag(self, examples, category, value=True):
        return self.edit(
            *({"example": example, "category": category, "value": value} for example in examples)
        )

    def judge(self, examples, verdict, **fields):
        return self.edit(
            *({"example": example, "verdict": verdict, **fields} for example in examples)
        )

    def review(self, examples, **fields):
        return self.edit(
            *({"example": example, "reviewed": True, **fields} for example in examples)
        )

    def controls(self):
        return Sheet(self.rest, self.rest.post(f"runs/{self.run}/sheets/", kind="correct")["id"])

    def report(self):
        """Wait until the report is up to date, and return it."""

        def fresh():
            self.rest.work()
            report = self.rest.get(f"{self.path}report/")
            return report if report.get("stale") is False else None

        return wait_for(fresh)

    def figures(self, category):
        """Return the category's entry in the up-to-date report."""
        return next(entry for entry in self.report()["categories"] if entry["id"] == category)

    def export(self, suffix="csv", **params):
        return (
            self.rest.http.get(f"{self.path}export.{suffix}", params=params)
            .raise_for_status()
            .content
        )

    def differences(self, content):
        return self.rest.http.post(f"{self.path}differences/", files={"file": ("edited", content)})
