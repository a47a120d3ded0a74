"""Installs the two applications at their two releases, and serves them on loopback."""

import shutil
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

HERE = Path(__file__).resolve().parent

# The application's own package comes first. The others are what it needs, at versions of its time.
RELEASES = {
    "flask-admin": {
        "old": ["Flask-Admin==1.5.8", "Flask==1.1.4", "MarkupSafe==2.0.1", "WTForms==2.3.3", "SQLAlchemy==1.3.24"],
        "new": ["Flask-Admin==2.2.1", "Flask==3.1.3", "WTForms==3.3.2", "SQLAlchemy==2.1.10",
                "Flask-SQLAlchemy==3.1.1"],
    },
    "node-red": {"old": ["node-red@0.20.8"], "new": ["node-red@4.1.0"]},
}


def install(app: str, release: str, below: Path) -> Path:
    packages = RELEASES[app][release]
    folder = below / packages[0].lower().replace("==", "-").replace("@", "-")
    if (folder / "installed").exists():
        return folder
    if app == "flask-admin":
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        subprocess.run([folder / "bin/pip", "install", "--quiet", *packages], check=True)
    else:
        quietly = ["--no-audit", "--no-fund", "--loglevel=error"]
        subprocess.run(["npm", "install", "--prefix", folder, "--ignore-scripts", "--omit=optional", *quietly, *packages],
                       check=True)
    (folder / "installed").touch()
    return folder


@contextmanager
def serving(app: str, release: str, below: Path) -> Iterator[str]:
    """Gives the running application's host and port."""
    folder = install(app, release, below)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = str(probe.getsockname()[1])
    with tempfile.TemporaryDirectory() as data, open(folder / "server.log", "w") as log:
        if app == "flask-admin":
            command, page = [folder / "bin/python", HERE / app / "app.py", port, data], "reset"
        else:
            for file in ["settings.json", "flows.json"]:
                shutil.copy(HERE / app / file, data)
            program, page = folder / "node_modules/node-red/red.js", "flows"
            command = ["node", program, "--port", port, "--userDir", data, "--settings", f"{data}/settings.json"]
        server = subprocess.Popen(command, stdout=log, stderr=log)
        try:
            while not answers(f"http://127.0.0.1:{port}/{page}"):
                if server.poll() is not None or "Traceback" in Path(log.name).read_text():
                    sys.exit(f"{app} did not start: see {log.name}")
                time.sleep(0.3)
            yield f"127.0.0.1:{port}"
        finally:
            server.terminate()
            server.wait()


def answers(url: str) -> bool:
    try:
        return urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url, timeout=30).status == 200
    except OSError:
        return False
