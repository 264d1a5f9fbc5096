from annotations.models import Event, User


def log_event(project_id: int, user: User, what: str) -> None:
    """Note an owner's decision for the review page. `what` names no example."""
    Event.objects.create(project_id=project_id, user=user, what=what)
