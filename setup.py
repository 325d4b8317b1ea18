"""Packaging for both pip and colcon, which cannot read this metadata from pyproject.toml."""

from pathlib import Path
from xml.etree import ElementTree

from setuptools import find_packages, setup

NAME = "gesture_spotting"
manifest = ElementTree.parse("package.xml")


def files_in(folder: str) -> list[str]:
    return sorted(str(path) for path in Path(folder).glob("*.*"))


setup(
    name=NAME,
    version=manifest.findtext("version"),
    description=manifest.findtext("description"),
    license=manifest.findtext("license"),
    python_requires=">=3.12",
    packages=find_packages(include=[NAME, f"{NAME}.*"]),
    package_data={
        "": [
            "py.typed",
            "*.json",
            "*.npz",
            "models/*.npz",
            "*.yaml",
            "*.toml",
            "*.html",
            "*.css",
            "web/*",
            "profiles/*.xml",
        ]
    },
    data_files=[
        ("share/ament_index/resource_index/packages", [f"resource/{NAME}"]),
        (f"share/{NAME}", ["package.xml"]),
        (f"share/{NAME}/config", files_in("config")),
        (f"share/{NAME}/launch", files_in("launch")),
    ],
    install_requires=[
        "av>=19.2",
        "hmmlearn>=0.3.3",
        "joblib>=1.5",
        "matplotlib>=3.8",
        "mcap>=1.3",
        "numpy>=1.26",
        "opencv-python-headless>=4.10",
        "openvino>=2025.0",
        "openvino-telemetry>=2026.5.1",
        "pillow>=10.2",
        "pip>=23",  # downloads the pose networks, and uv makes environments without it
        "pyyaml>=6",
        "rich>=13.7",
        "rosbags>=0.11",
        "scikit-learn>=1.5",
        "scipy>=1.11",
        "threadpoolctl>=3.1",
        "typer>=0.16",
        "zstandard>=0.22",
    ],
    extras_require={
        "mediapipe": ["mediapipe"],
        "test": [
            "hypothesis",
            "import-linter",
            "mypy",
            "playwright",
            "psutil",
            "pytest",
            "ruff",
            "types-psutil",
            "types-PyYAML",
        ],
    },
    entry_points={
        "console_scripts": [
            f"gesture-spotting = {NAME}.cli.main:main",
            *(
                f"{node} = {NAME}.nodes.main:{node}"
                for node in ("camera_node", "feature_node", "spotter_node", "commander_node", "all_nodes", "player")
            ),
        ]
    },
)
