"""The dataclasses of reports and analyses, from the worker that fills them to the page and REST."""
