from django.utils import timezone

from annotations.models import Presence


def test_a_row_is_leased_to_one_person_until_the_lease_ends(sheet, owner, annotator, viewer):
    def holds(who, *wants):
        return who.post(f"{sheet.path}presence/", position=wants[0], column="label", wants=wants)[
            "holds"
        ]

    assert holds(owner, 0, 1) == [0, 1]
    assert holds(annotator, 1, 2) == [2]
    seen = viewer.get(f"{sheet.path}changes/")["others"]
    assert [(each["username"], each["position"]) for each in seen] == [
        ("owner", 0),
        ("annotator", 1),
    ]

    Presence.objects.filter(user=owner.user).update(expires_at=timezone.now())
    assert holds(annotator, 0, 1) == [0, 1]
    sheet.review(sheet.ids()[2:3])
    assert holds(owner, *range(8)) == [3, 4, 5]
    owner.post(f"{sheet.path}presence/", position=5, wants=[5, 6, 7], keeps=[3, 4])
    assert holds(annotator, *range(3, 10)) == [8, 9]
    annotator.post(f"{sheet.path}presence/", position=None)
    assert holds(owner, 0) == [0]
    assert (
        viewer.http.post(f"{sheet.path}presence/", json={"position": 5, "wants": [5]}).status_code
        == 403
    )
