"""Format log lines as text or JSON, hiding the secrets of links and the passwords of URLs."""

import json
import logging
import re

SECRETS = re.compile(
    r"(?<=/sign-in/)[\w-]+|(?<=/join/)[\w-]+|(?<=/reset/)[\w/-]+|(?<=://)[^/\s]+(?=@)"
)


class Text(logging.Formatter):
    def __init__(self) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")

    def format(self, record: logging.LogRecord) -> str:
        return SECRETS.sub("…", super().format(record))


class Json(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        texts = {"message": record.getMessage()}
        if record.exc_info:
            texts["traceback"] = self.formatException(record.exc_info)
        time = self.formatTime(record, "%Y-%m-%dT%H:%M:%S%z")
        entry = {"time": time, "level": record.levelname, "logger": record.name}
        entry |= {name: SECRETS.sub("…", text) for name, text in texts.items()}
        return json.dumps(entry | vars(record).get("fields", {}))
