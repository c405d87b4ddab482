"""Builds the wheel, since the tests have no network to fetch setuptools from."""

from pathlib import Path
from zipfile import ZipFile

NAME = "taxes-1.0-py3-none-any.whl"


def build_wheel(wheel_directory, config_settings=None, metadata_directory=None):
    info = {
        "METADATA": "Metadata-Version: 2.1\nName: taxes\nVersion: 1.0\n",
        "WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        "RECORD": "",
    }
    with ZipFile(Path(wheel_directory, NAME), "w") as wheel:
        wheel.write("taxes.py")
        for name, text in info.items():
            wheel.writestr(f"taxes-1.0.dist-info/{name}", text)
    return NAME
