"""Make the demo's data from Fashion-MNIST (Zalando Research, MIT licence).

    apt-get install dataset-fashion-mnist
    uv run python -m annotations.demo.make_data

Both models are trained here, and the files hold their real predictions.
"""

import gzip
import zipfile
from io import BytesIO
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from PIL import Image, ImageFilter
from sklearn.neural_network import MLPClassifier

from annotations.demo import DATA

SOURCE = Path("/usr/share/datasets/fashion-mnist")
CLASS_NAMES = "T-shirt/top,Trouser,Pullover,Dress,Coat,Sandal,Shirt,Sneaker,Bag,Ankle boot"
CLASSES = np.array(CLASS_NAMES.split(","))
SIZES = {"train": 12_000, "train_dev": 2_000, "dev": 3_000, "test": 2_000}
# How often a photo has each flaw, and how often the second model's training pictures do.
PHOTO_FLAW_RATES = {"blurry": 0.2, "dark": 0.1, "cropped": 0.06}
AUGMENTATION_FLAW_RATES = {"blurry": 0.3, "dark": 0.3, "cropped": 0.0}
SWAPPED_LABELS = 0.02
CURVE_SIZES = (375, 750, 1500, 3000, 6000, 12_000)
Pixels = NDArray[np.uint8]


def load(name: str) -> tuple[Pixels, Pixels]:
    def read(kind: str, header: int) -> Pixels:
        content = gzip.decompress((SOURCE / f"{name}-{kind}-ubyte.gz").read_bytes())
        return np.frombuffer(content, np.uint8, offset=header)

    return read("images-idx3", 16).reshape(-1, 28, 28), read("labels-idx1", 8)


def degrade(
    images: Pixels, rates: dict[str, float], rng: np.random.Generator
) -> tuple[Pixels, pd.DataFrame]:
    flaws = pd.DataFrame({flaw: rng.random(len(images)) < rate for flaw, rate in rates.items()})
    degraded = []
    for pixels, (blurry, dark, cropped) in zip(images, flaws.to_numpy(), strict=True):
        image = Image.fromarray(pixels)
        if cropped:
            left, top = (int(corner) for corner in rng.choice([0, 11], 2))
            corner = image.crop((left, top, left + 17, top + 17))
            image = corner.resize((28, 28), Image.Resampling.NEAREST)
        if blurry:
            image = image.filter(ImageFilter.GaussianBlur(rng.uniform(2.2, 3.2)))
        brightness = rng.uniform(0.08, 0.2) if dark else 1
        degraded.append((np.asarray(image) * brightness).astype(np.uint8))
    return np.stack(degraded), flaws


def features(images: Pixels) -> NDArray[np.float32]:
    return (images.reshape(len(images), -1) / 255).astype(np.float32)


def write_images(paths: list[str], images: Pixels) -> None:
    with zipfile.ZipFile(DATA / "images.zip", "w") as archive:
        for path, pixels in zip(paths, images, strict=True):
            png = BytesIO()
            Image.fromarray(pixels).save(png, "PNG", optimize=True)
            archive.writestr(zipfile.ZipInfo(path), png.getvalue())


def train(images: Pixels, targets: Pixels) -> MLPClassifier:
    model = MLPClassifier((128,), early_stopping=True, random_state=0)
    return model.fit(features(images), np.resize(targets, len(images)))


def learning_curve(images: Pixels, targets: Pixels, dev: Pixels, labels: Pixels) -> pd.DataFrame:
    points = []
    for size in CURVE_SIZES:
        model = train(images[:size], targets[:size])
        train_error = 1 - model.score(features(images[:size]), targets[:size])
        points.append((size, train_error, 1 - model.score(features(dev), labels)))
    return pd.DataFrame(points, columns=["size", "train_error", "dev_error"]).round(5)


def main() -> None:
    rng = np.random.default_rng(0)
    catalogue_size = SIZES["train"] + SIZES["train_dev"]
    catalogue, catalogue_labels = (part[:catalogue_size] for part in load("train"))
    originals, true_labels = (part[: SIZES["dev"] + SIZES["test"]] for part in load("t10k"))
    photos, known = degrade(originals, PHOTO_FLAW_RATES, rng)
    swapped = rng.random(len(photos)) < SWAPPED_LABELS
    labels = np.where(swapped, (true_labels + rng.integers(1, 10, len(photos))) % 10, true_labels)

    ids = [f"{split}-{number:05d}" for split, size in SIZES.items() for number in range(size)]
    rows = pd.DataFrame({"id": ids, "split": np.repeat(list(SIZES), list(SIZES.values()))})
    in_dev = rows["split"] == "dev"
    rows["label"] = CLASSES[np.concatenate([catalogue_labels, labels])]
    known["true_label"] = CLASSES[true_labels]
    known = known[: SIZES["dev"]].assign(id=rows["id"][in_dev].tolist())
    known.to_parquet(DATA / "known.parquet", compression="zstd")

    clean, targets = catalogue[: SIZES["train"]], catalogue_labels[: SIZES["train"]]
    curve = learning_curve(clean, targets, photos[: SIZES["dev"]], labels[: SIZES["dev"]])
    curve.to_csv(DATA / "curve.csv", index=False)
    augmented = np.concatenate([clean, degrade(clean, AUGMENTATION_FLAW_RATES, rng)[0]])
    everything, runs = np.concatenate([catalogue, photos]), {}
    for name, images in (("v1", clean), ("v2", augmented)):
        probabilities = train(images, targets).predict_proba(features(everything))
        runs[name] = rows.assign(
            prediction=CLASSES[probabilities.argmax(axis=1)],
            confidence=probabilities.max(axis=1).astype(float).round(3),
        )
    # To keep the package small: all of dev, and elsewhere only what a sheet of errors can show.
    missed = np.any([run["label"] != run["prediction"] for run in runs.values()], axis=0)
    has_image = in_dev | (missed & (rows["split"] != "test"))
    paths = (rows["id"] + ".png").where(has_image)
    write_images(paths[has_image].tolist(), everything[has_image])
    for name, run in runs.items():
        run.assign(image=paths).to_parquet(DATA / f"{name}.parquet", compression="zstd")


if __name__ == "__main__":
    main()
