"""Eyeball and Label Studio behind the same methods, each driven through its own REST API.

Timed methods return the raw response. The `read_` methods decode it, and are not timed.
"""

import json
import os
import secrets
import socket
from contextlib import suppress

import httpx

from tests.support.rest import wait_for
from tests.support.server import Installation

CATEGORIES = ["Late delivery", "Damage", "Sarcasm", "Mixed feelings"]
PAGE = 100


class Eyeball(Installation):
    name = "Eyeball"

    def first_start(self):
        self.serve()
        httpx.get(f"{self.address}/sign-in/", trust_env=False).raise_for_status()

    def sign_in(self):
        self.owner = self.rest()
        return self.owner.http

    def new_project(self, name):
        self.project = self.owner.project(name)
        path = f"projects/{self.project}/categories/"
        self.categories = {
            category: self.owner.post(path, name=category)["id"] for category in CATEGORIES
        }

    def import_file(self, content):
        return self.owner.run(content, self.project, eyeball="all")

    def read_import(self, run):
        return run["splits"]["dev"]["examples"]

    def open_rows(self, run, frame):
        """Return the ids for `save`. A sheet holds only errors, so this imports all as wrong."""
        self.new_project("Every row wrong")
        wrong = frame.assign(prediction="other").to_csv(index=False).encode()
        self.sheet = self.owner.sheet(wrong, self.project, eyeball="all")
        assert self.owner.get(self.sheet.path)["size"] == len(frame)
        return list(frame["id"])

    def view(self, label=None, descending=False):
        if label is None:
            return {}
        return {"label": label, "ordering": "-confidence" if descending else "confidence"}

    def page(self, view, number):
        query = view | {"scope": "all", "limit": PAGE, "offset": PAGE * number}
        return self.owner.http.get(f"{self.sheet.path}rows/", params=query)

    def read_page(self, response):
        return response["count"], response["results"]

    def annotator(self, username):
        rest = self.rest(username)
        self.owner.post(f"projects/{self.project}/members/", username=username, role="annotator")
        return rest.http

    def save(self, http, row, tags, comment):
        edits = [{"example": row, "category": self.categories[tag], "value": True} for tag in tags]
        edits.append({"example": row, "comment": comment})
        return http.post(f"{self.sheet.path}edits/", json={"edits": edits, "key": comment})

    def export(self):
        return self.sheet.export(scope="all")

    def read_marks(self, row):
        return {category for category in CATEGORIES if row[category] == "1"}, row["comments"]


class LabelStudio(Installation):
    """The default server that `label-studio start` runs, on SQLite."""

    name = "Label Studio"

    def __init__(self, folder, program):
        super().__init__(folder)
        self.program, self.token = program, secrets.token_hex(20)
        self.password = f"Aa1{secrets.token_hex(12)}"
        # Nothing else is inherited: a stray variable could name a database or turn reporting on.
        self.environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(self.folder),
            "LANG": "C.UTF-8",
            "COLLECT_ANALYTICS": "false",
            "LATEST_VERSION_CHECK": "false",
            "FEATURE_FLAGS_OFFLINE": "true",
            "SENTRY_DSN": "",
            "FRONTEND_SENTRY_DSN": "",
        }

    def stop(self, process):
        """Kill it, since it ignores Ctrl+C when the benchmark runs in the background."""
        if process.poll() is None:
            self.kill(process)

    def first_start(self):
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        self.address = f"http://127.0.0.1:{port}"
        self.server = self.start(
            "start",
            "--no-browser",
            "--internal-host=127.0.0.1",
            f"--port={port}",
            f"--data-dir={self.data}",
            "--username=admin@example.com",
            f"--password={self.password}",
            f"--user-token={self.token}",
            "--enable-legacy-api-token",
            program=self.program,
        )

        def responds():
            assert self.server.poll() is None, self.server.log.read_text()
            with suppress(httpx.ConnectError):
                return visitor.get("user/login/").raise_for_status()

        with self._client() as visitor:
            wait_for(responds, 300)

    def sign_in(self):
        self.owner = self._client(self.token)
        return self.owner

    def new_project(self, name):
        choices = "".join(f'<Choice value="{category}"/>' for category in CATEGORIES)
        form = f"""<View>
            <Text name="review" value="$text"/>
            <Choices name="tags" toName="review" choice="multiple">{choices}</Choices>
            <TextArea name="comments" toName="review"/>
        </View>"""
        self.project = self._post("api/projects/", json={"title": name, "label_config": form})["id"]

    def import_file(self, content):
        path = f"api/projects/{self.project}/import?return_task_ids=true"
        return self._post(path, files={"file": ("predictions.csv", content)})

    def read_import(self, imported):
        return imported["task_count"]

    def open_rows(self, imported, frame):
        return sorted(imported["task_ids"])

    def view(self, label=None, descending=False):
        """Create a saved view, which is how Label Studio's own grid asks for rows."""
        settings = {}
        if label is not None:
            condition = {"filter": "filter:tasks:data.label", "operator": "equal", "type": "String"}
            settings = {
                "filters": {"conjunction": "and", "items": [condition | {"value": label}]},
                "ordering": [f"{'-' if descending else ''}tasks:data.confidence"],
            }
        return self._post("api/dm/views/", json={"project": self.project, "data": settings})["id"]

    def page(self, view, number):
        query = {"project": self.project, "view": view, "page_size": PAGE, "page": number + 1}
        return self.owner.get("api/tasks", params=query)

    def read_page(self, response):
        return response["total"], [task["data"] for task in response["tasks"]]

    def annotator(self, username):
        with self._client() as browser:
            form = {
                "csrfmiddlewaretoken": browser.get("user/signup/").cookies["csrftoken"],
                "email": f"{username}@example.com",
                "password": self.password,
            }
            browser.post("user/signup/", data=form)
            token = browser.get("api/current-user/token").raise_for_status().json()["token"]
        return self._client(token)

    def save(self, http, row, tags, comment):
        result = [
            {"from_name": name, "to_name": "review", "type": kind, "value": value}
            for name, kind, value in [
                ("tags", "choices", {"choices": tags}),
                ("comments", "textarea", {"text": [comment]}),
            ]
        ]
        return http.post(f"api/tasks/{row}/annotations/", json={"result": result})

    def export(self):
        query = {"exportType": "CSV", "download_all_tasks": "true"}
        path = f"api/projects/{self.project}/export"
        return self.owner.get(path, params=query).raise_for_status().content

    def read_marks(self, row):
        return set(json.loads(row["tags"])["choices"] if row["tags"] else []), row["comments"]

    def _client(self, token=None):
        headers = {"Authorization": f"Token {token}"} if token else {}
        return httpx.Client(base_url=self.address, headers=headers, trust_env=False, timeout=900)

    def _post(self, path, **request):
        return self.owner.post(path, **request).raise_for_status().json()
