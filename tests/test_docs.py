"""Every example in the manual runs, page by page, in an empty folder.

A block with title="name" is saved as that file. Python blocks share one namespace. Each line of a
shell block must exit 0, unless it ends in a comment such as "# exits 1".
"""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r'^```(\w*)(?: title="([^"]+)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL)
# These make or use a checkout's own environment, in which the tests already run.
SETUP = re.compile(r"(pip|git|cd) |scripts/|python (-m )?scripts")


def run(command, folder, status=0):
    programs = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environ = os.environ | {"PATH": programs, "MPLBACKEND": "agg"}
    done = subprocess.run(
        command, shell=True, cwd=folder, env=environ, capture_output=True, text=True
    )
    assert done.returncode == status, f"{command}\n{done.stdout}{done.stderr}"


def name(page):
    return str(page.relative_to(ROOT))


def marked(page):
    return pytest.param(page, marks=[pytest.mark.slow] * (page.stem == "validate-a-port"))


@pytest.mark.live
@pytest.mark.parametrize(
    "page", [marked(page) for page in PAGES if BLOCK.search(page.read_text())], ids=name
)
def test_examples_run(page, tmp_path):
    python = []
    for language, title, code in BLOCK.findall(page.read_text()):
        if title:
            (tmp_path / title).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / title).write_text(code)
        elif language == "python":
            python.append(code)
        elif language == "sh":
            for line in code.replace("\\\n", " ").splitlines():
                if not SETUP.match(line):
                    status = re.search(r"# exits (\d)", line)
                    run(line, tmp_path, int(status[1]) if status else 0)
        else:
            assert language in ("text", "yaml", "json", "toml", "csv", "r"), "an untested language"
    (tmp_path / "page_examples.py").write_text("\n".join(python))
    run("python page_examples.py", tmp_path)


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", BLOCK.sub("", page.read_text()))
    assert [target for target in targets if not (page.parent / target).exists()] == []
