"""Fields for the pages' forms, and the step from an invalid form to a refusal."""

from collections.abc import Callable
from typing import Any

from django import forms
from django.http import QueryDict

from annotations.errors import Refused
from annotations.formats.values.typed_numbers import parse_whole_number


class Form(forms.Form):
    @classmethod
    def parse(cls, data: QueryDict) -> dict[str, Any]:
        return cleaned(cls(data))


class Text(forms.Field):
    """Any text, exactly as it was sent. Actions check it, so that pages and REST refuse alike.

    A field that was not sent is "", or None with `if_sent`.
    """

    def __init__(self, *, strip: bool = False, cut_at: int | None = None, if_sent: bool = False):
        super().__init__(required=False)
        self.strip, self.cut_at, self.if_sent = strip, cut_at, if_sent

    def to_python(self, value: str | None) -> Any:
        if value is None and self.if_sent:
            return None
        text = value or ""
        return self.parse((text.strip() if self.strip else text)[: self.cut_at])

    def parse(self, text: str) -> Any:
        return text


class Number(Text):
    """A number, read by one of the `parse_` functions of `typed_numbers`.

    `what` starts the refusal's sentence. An empty field is refused unless it has a `default`,
    which may be None. The defaults of `parser` and `what` suit an id that a page sends.
    """

    def __init__(
        self,
        parser: Callable[[str, str], float] = parse_whole_number,
        what: str = "The value",
        default: Any = ...,
        if_sent: bool = False,
    ) -> None:
        super().__init__(if_sent=if_sent)
        self.parser, self.what, self.default = parser, what, default

    def parse(self, text: str) -> Any:
        if not text and self.default is not ...:
            return self.default
        try:
            return self.parser(text, self.what)
        except Refused as refusal:
            raise forms.ValidationError(str(refusal)) from None


class TextList(forms.Field):
    """Every value that was sent under one name, as by a group of checkboxes."""

    widget = forms.MultipleHiddenInput

    def clean(self, value: list[str]) -> list[str]:
        return value


class Flag(forms.Field):
    """Whether a checkbox or a button was sent at all. A button's value is often empty."""

    def clean(self, value: str | None) -> bool:
        return value is not None


class NameForm(Form):
    name = Text()


def choice(options: list[str], refusal: str) -> forms.ChoiceField:
    return forms.ChoiceField(
        choices=[(option, option) for option in options],
        error_messages={"required": refusal, "invalid_choice": refusal.replace("%", "%%")},
    )


def cleaned(form: forms.BaseForm) -> dict[str, Any]:
    """Return a form's values, or refuse the request with its first invalid field's messages."""
    for messages in form.errors.values():
        raise Refused(" ".join(map(str, messages)))
    return form.cleaned_data


def bind_rows(
    row_form: type[forms.Form],
    data: QueryDict,
    prefix: str,
    skip_blank: bool = False,
    cut_at: int | None = None,
) -> "forms.BaseFormSet[Any]":
    """Bind a formset to rows that all repeat the names `prefix-field`, without row numbers.

    Values are stripped. With `skip_blank`, a row whose first field is empty is left out.
    """
    names = list(row_form.base_fields)
    columns = (data.getlist(f"{prefix}-{name}") for name in names)
    rows = [row for row in zip(*columns, strict=False) if row[0].strip() or not skip_blank]
    numbered = {
        f"{prefix}-{index}-{name}": value.strip()[:cut_at]
        for index, row in enumerate(rows)
        for name, value in zip(names, row, strict=True)
    }
    # Counting every row as initial makes Django validate the empty ones too.
    numbered |= {f"{prefix}-{count}_FORMS": str(len(rows)) for count in ("TOTAL", "INITIAL")}
    return forms.formset_factory(row_form, max_num=len(rows))(numbered, prefix=prefix)


def rows_as_text(formset: "forms.BaseFormSet[Any]") -> list[dict[str, str]]:
    """Return the rows as text, for showing a refused form again."""
    return [{field.name: field.data for field in row} for row in formset]
