"""The names of the files in a split's folder."""

KINDS = ("errors", "correct")
MEDIA_PACK = "media.pack"
SEALED_TABLE = "sealed/examples.parquet"
SEALED_MEDIA_PACK = "sealed/media.pack"
SEALED_HASHES = "sealed/hashes-1.parquet"
DERIVED = "derived"
THUMBNAILS = "thumbnails"


def table_name(kind: str) -> str:
    return f"{kind}.parquet"


def measures_name(kind: str) -> str:
    return f"{DERIVED}/{kind}-measures"
