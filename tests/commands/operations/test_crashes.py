"""Nothing that was acknowledged is lost or doubled, whatever is killed and whenever."""

import random
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from itertools import cycle

import httpx
import pytest

from tests.support import files, services
from tests.support.compose import start_service, start_web
from tests.support.rest import Rest, Sheet, wait_for

ANNOTATORS, SAVES, ROWS = 50, 40, 200
# Each save is three ticks, a comment and a review: 10,000 edits in all.
CATEGORIES = 3
IMPORTED = files.predictions(20_000, 2_000)
MAKE_ANNOTATORS = f"""
from annotations.actions.accounts.users import create_account, create_token
for n in range({ANNOTATORS}):
    print(create_token(create_account(f"annotator-{{n}}")))
"""


def until_answered(send):
    def answered():
        with suppress(httpx.TransportError):
            response = send()
            if response.status_code != 503:
                return response.raise_for_status()
        time.sleep(0.3)
        return None

    return wait_for(answered, 120)


class Team:
    """Each annotator has four rows of their own, so that the end state is known."""

    def __init__(self, installation, addresses):
        self.admin = installation.rest()
        self.sheet = self.admin.sheet(files.predictions(1000, ROWS), eyeball="all")
        self.admin.post(f"{self.sheet.path}draw/", size=ROWS)
        self.ids = self.sheet.ids()
        self.categories = [self.sheet.category(f"Cause {n}") for n in range(CATEGORIES)]
        self.imports = self.admin.project("Imports")
        tokens = installation.output("shell", "-v0", "-c", MAKE_ANNOTATORS).split()
        self.people = [Rest(address, token) for address, token in zip(cycle(addresses), tokens)]
        for n in range(ANNOTATORS):
            members = f"projects/{self.sheet.project}/members/"
            self.admin.post(members, username=f"annotator-{n}", role="annotator")
        self.ticks, self.comments, self.accepted = {}, [], []
        self.allowed = threading.Semaphore(0)

    def annotate(self, number):
        chance, http = random.Random(number), self.people[number].http
        for save, example in zip(range(SAVES), cycle(self.ids[number::ANNOTATORS])):
            ticks = {category: chance.random() < 0.4 for category in self.categories}
            edits = [{"category": category, "value": value} for category, value in ticks.items()]
            edits += [{"comment": (key := f"{number}-{save}")}, {"reviewed": True}]
            body = {"key": key, "edits": [edit | {"example": example} for edit in edits]}
            assert self.allowed.acquire(timeout=300)
            until_answered(lambda body=body: http.post(f"{self.sheet.path}edits/", json=body))
            self.ticks[example] = ticks
            self.comments.append(key)

    def start_an_import(self, name):
        with suppress(httpx.TransportError):
            answer = self.admin.upload(self.imports, IMPORTED, name=name)
            self.accepted += [answer.json()] if answer.is_success else []

    def work_through(self, crashes):
        """Each crash comes in the middle of a round of saves, just after an upload."""
        each_round = ANNOTATORS * SAVES // len(crashes)
        with ThreadPoolExecutor(ANNOTATORS) as pool:
            work = [pool.submit(self.annotate, number) for number in range(ANNOTATORS)]
            try:
                for done, crash in enumerate(crashes):
                    self.allowed.release(each_round)
                    under_way = (done + 0.2) * each_round
                    wait_for(lambda enough=under_way: len(self.comments) > enough, 180)
                    self.start_an_import(f"run-{done}")
                    time.sleep(0.1 * (done % 4))
                    crash()
            finally:
                self.allowed.release(ANNOTATORS * SAVES)
            for each in work:
                each.result()

    def check(self):
        rows = self.sheet.rows()
        stored = [comment["text"] for row in rows for comment in row["comments"]]
        assert sorted(stored) == sorted(self.comments)
        assert len(stored) == ANNOTATORS * SAVES
        exported = {row["id"]: row for row in files.from_csv(self.sheet.export())}
        counts = Counter()
        for example, ticks in self.ticks.items():
            for n, category in enumerate(self.categories):
                assert exported[example][f"Cause {n}"] == str(int(ticks[category]))
                counts[category] += ticks[category]
        report = self.sheet.report()
        assert (report["reviewed"], report["provisional"]) == (ROWS, False)
        for figures in report["categories"]:
            assert figures["share"]["value"] == pytest.approx(counts[figures["id"]] / ROWS)
            assert figures["ceiling"]["value"] == pytest.approx(counts[figures["id"]] / 1000)

        ended = [self.admin.finished(each["job"])["state"] for each in self.accepted]
        assert "done" in ended
        runs = self.admin.get(f"projects/{self.imports}/runs/")["results"]
        assert len(runs) >= ended.count("done")
        sizes = {len(Sheet(self.admin, self.whole(run["id"])).export(scope="all")) for run in runs}
        assert len(sizes) == 1

    def whole(self, run):
        """Its sheet. An upload whose answer was lost may still be waiting for a worker."""
        sheet = wait_for(lambda: self.admin.get(f"runs/{run}/")["sheet"], 60)
        dev = self.admin.get(f"runs/{run}/")["splits"]["dev"]
        assert (dev["examples"], dev["errors"]) == (20_000, 2_000)
        return sheet


def test_on_a_team_server(eyeball):
    with ExitStack() as stack:
        postgres, redis = (
            stack.enter_context(each()) for each in (services.postgres, services.redis)
        )
        eyeball.environment["EYEBALL_DATABASE_URL"] = postgres.new_database()
        eyeball.environment["EYEBALL_BROKER_URL"] = redis.url
        eyeball.output("upgrade")
        workers = {lane: start_service(eyeball, lane) for lane in ("reports", "bulk")}
        webs = {start_web(eyeball).port: eyeball.server for _ in range(2)}

        def kill_web(port):
            eyeball.kill(webs[port])
            wait_for(lambda: not services.is_listening(port))
            webs[port] = start_web(eyeball, port).server

        def kill_workers():
            for lane, worker in workers.items():
                eyeball.kill(worker)
                workers[lane] = start_service(eyeball, lane)

        team = Team(eyeball, [f"http://127.0.0.1:{port}" for port in webs])
        turns = cycle(webs)
        team.work_through(
            [kill_workers, lambda: kill_web(next(turns)), redis.restart, postgres.restart] * 2
        )
        team.check()


def test_on_a_laptop(eyeball):
    port = services.free_port()

    def kill():
        eyeball.kill(eyeball.server)
        eyeball.serve(port=port)

    team = Team(eyeball, [eyeball.serve(port=port).address])
    team.work_through([kill] * 4)
    team.check()
