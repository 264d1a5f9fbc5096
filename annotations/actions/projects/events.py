from annotations.models import Event, User


def log_event(project_id: int, user: User, what: str) -> None:
    """Log an owner's decision for the Review page. `what` must not name any example."""
    Event.objects.create(project_id=project_id, user=user, what=what)
