"""Let an `__in` lookup take a list of any length on SQLite.

Django sends a variable for each value, and SQLite by default allows 32,766 in a statement. A long
list is sent as one JSON array instead. Django's own prefetches and deletions use this lookup too.
"""

import json
from typing import Any

from django.db.models.lookups import In

MAX_VARIABLES = 100


def _as_sqlite(lookup: "In[Any]", compiler: Any, connection: Any) -> tuple[str, Any]:
    is_long = lookup.rhs_is_direct_value() and len(lookup.rhs) > MAX_VARIABLES
    if not is_long:
        return lookup.as_sql(compiler, connection)
    column, parameters = lookup.process_lhs(compiler, connection)
    _, values = lookup.process_rhs(compiler, connection)
    array = json.dumps(values, ensure_ascii=False)
    return f"{column} IN (SELECT value FROM json_each(%s))", [*parameters, array]


def allow_long_lists() -> None:
    # Django's compiler prefers a method that is named after the database.
    In.as_sqlite = _as_sqlite  # type: ignore[attr-defined]
