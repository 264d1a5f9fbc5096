from concurrent.futures import ThreadPoolExecutor

from annotations import throttles


def test_an_account_gets_30_000_requests_a_minute(owner, person):
    throttle = throttles.AccountThrottle()
    for _ in range(29_999):
        throttle.allow(owner.user.id)
    assert owner.http.get("projects/").status_code == 200
    refused = owner.http.get("projects/")
    assert (refused.status_code, refused.headers["Retry-After"]) == (429, "60")
    assert person("other").http.get("projects/").status_code == 200


def test_uploads_have_a_lower_limit_of_their_own(owner, project):
    for _ in range(599):
        throttles.UPLOADS.allow(owner.user.id)
    assert [owner.upload(project, b"id\n").status_code for _ in range(2)] == [202, 429]
    assert owner.http.get("projects/").status_code == 200


def test_no_request_goes_uncounted_among_threads_or_many_other_clients(owner):
    throttle = throttles.MinuteThrottle("test", 100)
    with ThreadPoolExecutor(8) as pool:
        assert sum(pool.map(throttle.allow, ["one"] * 400)) == 100
    assert all(throttle.allow(client) for client in range(1000))
    assert not throttle.allow("one")
