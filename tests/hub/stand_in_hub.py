"""As much of the Hub as the real client needs to upload a model and load it again."""

import base64
import hashlib
import json
import re
from fnmatch import fnmatch
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import unquote, urlsplit


class StandInHub(ThreadingHTTPServer):
    """`repos` maps a repo's id to its files. A commit whose message is "fail" is refused."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.repos, self.private = {}, set()
        self.url = f"http://127.0.0.1:{self.server_port}"
        Thread(target=self.serve_forever, daemon=True).start()

    def environment(self, home):
        """What sends a new process's client here, and nowhere else."""
        return {
            "HF_ENDPOINT": self.url,
            "HF_HOME": str(home),
            "HF_HUB_CACHE": str(home / "hub"),
            "HF_TOKEN": "hf_stand_in",
            "HF_HUB_OFFLINE": "0",
            "HF_HUB_DISABLE_XET": "1",
            "HF_HUB_DISABLE_TELEMETRY": "1",
            "NO_PROXY": "127.0.0.1",
        }


def _digest(*parts):
    return hashlib.sha1(b"".join(parts)).hexdigest()


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *arguments):
        pass

    def reply(self, body, status=200, **headers):
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in (headers | {"Content_Length": len(body)}).items():
            self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        path = urlsplit(self.path).path
        if path == "/api/validate-yaml":
            return self.reply({})
        if path == "/api/repos/create":
            asked = json.loads(body)
            repo = f"{asked['organization']}/{asked['name']}"
            self.server.repos.setdefault(repo, {})
            if asked.get("private") or asked.get("visibility") == "private":
                self.server.private.add(repo)
            return self.reply({"url": f"{self.server.url}/{repo}"})
        repo, action = re.match(r"/api/models/([^/]+/[^/]+)/(\w+)", path).groups()
        return (
            self.preupload(json.loads(body)) if action == "preupload" else self.commit(repo, body)
        )

    def preupload(self, asked):
        ignored = asked.get("gitIgnore", "").split()
        files = [
            {
                "path": file["path"],
                "uploadMode": "regular",
                "shouldIgnore": any(fnmatch(file["path"], pattern) for pattern in ignored),
            }
            for file in asked["files"]
        ]
        self.reply({"files": files})

    def commit(self, repo, body):
        header, *files = (json.loads(line)["value"] for line in body.splitlines())
        if header["summary"] == "fail":
            return self.reply({"error": "the storage quota is used up"}, 403)
        self.server.repos[repo] |= {f["path"]: base64.b64decode(f["content"]) for f in files}
        oid = _digest(*self.server.repos[repo].values())
        return self.reply({"commitUrl": f"{self.server.url}/{repo}/commit/{oid}", "commitOid": oid})

    def do_GET(self):
        path = unquote(urlsplit(self.path).path)
        found = re.match(r"(?:/api/models)?/([^/]+/[^/]+)(?:/(\w+)/[^/]+/?(.*))?", path)
        if not found or found[1] not in self.server.repos:
            return self.reply({}, 404, X_Error_Code="RepoNotFound")
        repo, action, name = found.groups()
        files = self.server.repos[repo]
        commit = _digest(*files.values())
        if action in (None, "revision"):
            siblings = [{"rfilename": each} for each in files]
            return self.reply({"id": repo, "sha": commit, "siblings": siblings})
        if action == "tree" and (inside := [each for each in files if each.startswith(name)]):
            entry = {"type": "file", "oid": commit}
            return self.reply([entry | {"path": each, "size": len(files[each])} for each in inside])
        if action == "resolve" and name in files:
            return self.reply(files[name], ETag=_digest(files[name]), X_Repo_Commit=commit)
        return self.reply({}, 404, X_Error_Code="EntryNotFound", X_Repo_Commit=commit)

    do_HEAD = do_GET
