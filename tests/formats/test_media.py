import io
import unicodedata

import numpy as np
import pytest
from PIL import Image, ImageOps

from annotations.formats.media import images
from annotations.formats.media.files import Unreadable, open_media
from tests.support import files


def rendered(content, side=images.FULL_SIDE):
    return Image.open(io.BytesIO(images.render(content, side).content))


@pytest.fixture(params=["zip", "folder"])
def source(request, tmp_path):
    members = {"sub/a b#1.png": b"first", "x.png": b"second"}
    (tmp_path / "outside.png").write_bytes(b"private")
    (tmp_path / "zip").write_bytes(files.zipped(members))
    (tmp_path / "folder/sub").mkdir(parents=True)
    (tmp_path / "folder/link.png").symlink_to(tmp_path / "outside.png")
    for name, content in members.items():
        (tmp_path / "folder" / name).write_bytes(content)
    with open_media(tmp_path / request.param) as opened:
        yield opened


@pytest.mark.parametrize(
    ("path", "content"),
    [
        ("sub\\a b#1.png", b"first"),
        ("./x.png", b"second"),
        ("C:\\data\\sub\\a b#1.png", b"first"),
        ("/mnt/x.png", b"second"),
    ],
)
def test_paths_from_other_machines_are_found(source, path, content):
    assert source.read(path) == content


def test_nothing_outside_is_read(source, tmp_path):
    for path in (
        "../outside.png",
        str(tmp_path / "outside.png"),
        "link.png",
        "http://localhost/x.png",
    ):
        with pytest.raises(Unreadable):
            source.read(path)


def test_a_name_that_fits_two_files_is_not_guessed(tmp_path):
    (tmp_path / "zip").write_bytes(files.zipped({"cats/1.png": b"cat", "dogs/1.png": b"dog"}))
    with open_media(tmp_path / "zip") as archive, pytest.raises(Unreadable, match="several"):
        archive.read("1.png")


def test_a_photo_is_turned_upright():
    exif = Image.Exif()
    exif[0x0112] = 6
    assert rendered(files.image((60, 20), kind="JPEG", exif=exif)).size == (20, 60)


def test_a_deep_image_shows_its_ramp():
    output = io.BytesIO()
    Image.fromarray(np.arange(4096, dtype=np.uint16).reshape(64, 64)).save(output, "PNG")
    assert len(np.unique(rendered(output.getvalue()))) == 256


def test_cmyk_keeps_its_colour():
    red = files.image(colour=(0, 255, 255, 0), kind="JPEG", mode="CMYK")
    assert rendered(red).getpixel((5, 5)) == pytest.approx((255, 0, 0), abs=4)


def test_a_thumbnail_shrinks_but_never_enlarges():
    assert rendered(files.image((2000, 1000), kind="JPEG"), 256).size == (256, 128)
    assert rendered(files.image((28, 28)), 256).size == (28, 28)


@pytest.mark.parametrize("content", [b"<svg onload='x()'/>", files.image((300, 300))[:80]])
def test_what_is_no_image_is_never_served(content):
    with pytest.raises(Unreadable):
        images.render(content, 256)


def test_transparency_is_kept():
    assert rendered(files.image(colour=(255, 0, 0, 40), mode="RGBA")).getpixel((1, 1)) == (
        255,
        0,
        0,
        40,
    )


def camera_exif():
    exif = Image.Exif()
    exif[0x010F], exif[0x0112], exif[0x011A] = "Camera", 6, 72.0
    return exif.tobytes()


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
def test_an_image_with_broken_exif_data_is_still_shown(kind):
    whole = camera_exif()
    cut_off = [whole[:end] for end in range(7, len(whole))]
    damaged = [
        whole[:at] + byte + whole[at + 1 :]
        for at in range(6, len(whole))
        for byte in (b"\x02", b"\xff")
    ]
    for exif in cut_off + damaged:
        content = files.image((6, 2), kind=kind, exif=exif)
        assert rendered(content).size in (
            [(2, 6), (6, 2)] if images.has_exif_rotation(content) else [(6, 2)]
        )


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_every_orientation_is_undone_as_pillow_would(kind, orientation):
    exif, output = Image.Exif(), io.BytesIO()
    exif[0x0112] = orientation
    blocks = np.arange(0, 240, 40, dtype=np.uint8).reshape(2, 3).repeat(8, 0).repeat(8, 1)
    Image.fromarray(blocks).save(output, kind, exif=exif)
    expected = np.asarray(ImageOps.exif_transpose(Image.open(output)))
    assert np.asarray(rendered(output.getvalue())) == pytest.approx(expected, abs=8)


@pytest.mark.parametrize("written", ["NFC", "NFD"])
@pytest.mark.parametrize("stored", ["NFC", "NFD"])
@pytest.mark.parametrize("container", ["zip", "macos.zip", "folder"])
def test_names_that_are_not_ascii_are_found(tmp_path, container, stored, written):
    name = unicodedata.normalize(stored, "été/猫が café.png")
    (tmp_path / "zip").write_bytes(files.zipped({name: b"cat"}))
    (tmp_path / "macos.zip").write_bytes(files.zipped_by_macos({name: b"cat"}))
    (tmp_path / "folder" / name).parent.mkdir(parents=True)
    (tmp_path / "folder" / name).write_bytes(b"cat")
    with open_media(tmp_path / container) as source:
        assert source.read(unicodedata.normalize(written, name)) == b"cat"


def test_a_name_in_the_old_encoding_of_zip_is_still_found(tmp_path):
    content = files.zipped({"caf?.png": b"cat"}).replace(b"caf?", "café".encode("cp437"))
    (tmp_path / "zip").write_bytes(content)
    with open_media(tmp_path / "zip") as source:
        assert source.read("café.png") == b"cat"
