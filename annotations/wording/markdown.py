import re


def inert(text: object) -> str:
    """Users' text on one line, with nothing that Markdown or a code host would act on."""
    escaped = re.sub(r"([\\`*_\[\]<>|#&~$!])", r"\\\1", " ".join(str(text).split()))
    # A word joiner keeps @name from calling on someone.
    return escaped.replace("@", "@\u2060")
