"""How dev differs from train in its images, sounds and texts."""

import io
import wave

from tests.support import files

COMPARED = {"kind": "image", "dev": 120, "errors_only": False}


def sound(seconds):
    output = io.BytesIO()
    with wave.open(output, "wb") as file:
        file.setparams((1, 1, 800, 0, "NONE", ""))
        file.writeframes(bytes(round(800 * seconds)))
    return output.getvalue()


def shifts(owner, project, suffix, train, dev):
    """Each split's media is a function of the row's number, which gives None for no file."""
    for split, content in (("dev", dev), ("train", train)):
        media = {f"{split}{n}.{suffix}": content(n) for n in range(120) if content(n)}
        rows = files.examples(120, 20)
        for n, row in enumerate(rows):
            row |= {"id": f"{split}{n}", "file": f"{split}{n}.{suffix}" if content(n) else ""}
        run = owner.run(
            files.to_csv(rows), project, name="v1", split=split, media=media and files.zipped(media)
        )
    return owner.computed(f"runs/{run['id']}/diagnosis/")["shifts"]


def columns(found):
    return [each["column"] for each in found["results"]]


def grey(level):
    return files.image(colour=(level,) * 3)


def test_darker_images_are_found(owner, project):
    found = shifts(owner, project, "png", lambda n: grey(130 + n), lambda n: grey(30 + n))
    assert columns(found) == ["image brightness"]


def test_a_few_longer_sounds_are_found(owner, project):
    found = shifts(owner, project, "wav", lambda n: sound(1), lambda n: sound(1 + (n % 4 == 0)))
    assert columns(found) == ["audio duration"]


def test_rows_without_an_image_are_no_difference(owner, project):
    found = shifts(owner, project, "png", lambda n: n % 2 and grey(90 + n), lambda n: grey(90 + n))
    assert (columns(found), found["media"]) == ([], COMPARED | {"train": 60})


def test_images_that_train_lacks_are_said_not_to_be_compared(owner, project):
    found = shifts(owner, project, "png", lambda n: None, grey)
    assert found["media"] == COMPARED | {"train": 0}


def test_longer_texts_are_found_also_when_few_are_distinct(owner, project):
    for split, words in (("dev", 30), ("train", 5)):
        content = files.predictions(200, text=lambda n, words=words: "word " * (words + n % 10))
        run = owner.run(content, project, name="v1", split=split)["id"]
    found = owner.computed(f"runs/{run}/diagnosis/")["shifts"]
    assert {"length of text", "words in text"} <= set(columns(found))


def test_images_of_errors_alone_are_compared_with_those_of_errors(owner, project):
    def dark_errors(n):
        return grey(20 + n if n < 20 else 120 + n)

    found = shifts(owner, project, "png", lambda n: n < 20 and dark_errors(n), dark_errors)
    assert columns(found) == []
    assert found["media"] == COMPARED | {"train": 20, "dev": 20, "errors_only": True}
