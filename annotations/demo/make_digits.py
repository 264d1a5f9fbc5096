"""Make the demo's smaller projects from the handwritten digits that come with scikit-learn.

    uv run python -m annotations.demo.make_digits

Every model is trained here on half of the pictures, and the files hold its real predictions.
"""

import zipfile
from io import BytesIO
from itertools import product

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from PIL import Image
from sklearn.datasets import load_digits
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split
from sklearn.neighbors import KNeighborsRegressor

from annotations.demo import DATA

Pixels = NDArray[np.float64]
TRAIN, DEV, TRAIN_DIGITS, DEV_DIGITS = train_test_split(
    *load_digits(return_X_y=True), test_size=0.5, random_state=0
)
TURNS = np.random.default_rng(0).integers(4, size=len(DEV))


def rotate(images: Pixels, turns: NDArray[np.int64]) -> Pixels:
    pairs = zip(images, turns, strict=True)
    return np.stack([np.rot90(image.reshape(8, 8), k).ravel() for image, k in pairs])


def pipeline(damaged: str) -> pd.DataFrame:
    """One stage finds an image's rotation, and the other reads the image once it is upright.

    The `damaged` stage is trained on only 60 images. Most of dev is the digits 0 to 2.
    """

    def model(stage: str, images: Pixels, targets: NDArray[np.int64]) -> RandomForestClassifier:
        rows = slice(60 if stage == damaged else None)
        return RandomForestClassifier(random_state=0).fit(images[rows], targets[rows])

    turns = np.arange(len(TRAIN)) % 4
    finder, reader = model("turn", rotate(TRAIN, turns), turns), model("read", TRAIN, TRAIN_DIGITS)
    photos = rotate(DEV, TURNS)
    angles = finder.predict(photos)
    frame = pd.DataFrame(
        {
            "image": [f"turned-{n}.png" for n in range(len(DEV))],
            "label": DEV_DIGITS,
            "prediction": reader.predict(rotate(photos, -angles)),
            "angle": [f"{90 * angle}°" for angle in angles],
            "if_upright": reader.predict(DEV),
        }
    )
    return pd.DataFrame(frame[(DEV_DIGITS < 3) | (np.arange(len(DEV)) % 4 == 0)])


def beam_search(width: int, numbers: int = 400) -> pd.DataFrame:
    """Read numbers of four digits whose sum ends in 0. The check pays off only at the last digit,
    by when a narrow beam has dropped the right reading."""
    rng = np.random.default_rng(0)
    reader = LogisticRegression(max_iter=2000).fit(TRAIN[:300], TRAIN_DIGITS[:300])
    log_probs = reader.predict_log_proba(DEV + rng.normal(0, 2, DEV.shape))
    rows = []
    for number in range(numbers):
        truth = [*map(int, rng.integers(10, size=3))]
        truth.append(-sum(truth) % 10)
        seen = log_probs[[rng.choice(np.flatnonzero(digit == DEV_DIGITS)) for digit in truth]]

        def score(digits: list[int], seen: Pixels = seen) -> float:
            fails_check = len(digits) == len(seen) and sum(digits) % 10 > 0
            return float(seen[np.arange(len(digits)), digits].sum()) - 20 * fails_check

        beam: list[list[int]] = [[]]
        for _ in truth:
            longer = ([*start, digit] for start, digit in product(beam, range(10)))
            beam = sorted(longer, key=score, reverse=True)[:width]
        texts = [" ".join(map(str, digits)) for digits in (truth, beam[0])]
        rows.append((f"number-{number}", *texts, round(score(truth), 4), round(score(beam[0]), 4)))
    columns = ["id", "label", "prediction", "reference_score", "returned_score"]
    return pd.DataFrame(rows, columns=columns)


def values() -> pd.DataFrame:
    """A digit's value as a regression, from the upper half of its picture."""
    predicted = KNeighborsRegressor(1).fit(TRAIN[:, :32], TRAIN_DIGITS).predict(DEV[:, :32])
    return _with_pictures(pd.DataFrame({"label": DEV_DIGITS, "prediction": predicted}))


def properties() -> pd.DataFrame:
    def labels(digits: NDArray[np.int64]) -> pd.DataFrame:
        loop = np.isin(digits, (0, 6, 8, 9))
        return pd.DataFrame({"even": digits % 2 == 0, "large": digits > 6, "loop": loop})

    forest = RandomForestRegressor(max_depth=5, max_features=4, random_state=0)
    forest.fit(TRAIN, labels(TRAIN_DIGITS))
    truth = labels(DEV_DIGITS).astype(int)
    scores = pd.DataFrame(forest.predict(DEV).round(3), columns=truth.columns)
    frame = pd.concat([truth.add_prefix("label_"), scores.add_prefix("prob_")], axis=1)
    return _with_pictures(frame)


def _with_pictures(frame: pd.DataFrame) -> pd.DataFrame:
    return frame.assign(image=[f"upright-{n}.png" for n in range(len(DEV))])


def main() -> None:
    with zipfile.ZipFile(DATA / "digits.zip", "w") as archive:
        for name, images in (("upright", DEV), ("turned", rotate(DEV, TURNS))):
            for number, pixels in enumerate(images):
                png = BytesIO()
                Image.fromarray((pixels.reshape(8, 8) * 15.9).astype(np.uint8)).save(png, "PNG")
                archive.writestr(zipfile.ZipInfo(f"{name}-{number}.png"), png.getvalue())
    files = {
        "pipeline": pipeline("turn"),
        "beam": beam_search(1),
        "values": values(),
        "properties": properties(),
    }
    for name, frame in files.items():
        frame.to_parquet(DATA / f"{name}.parquet", compression="zstd", index=False)


if __name__ == "__main__":
    main()
