"""A server on this computer that behaves as Canvas is documented to, with a second one that holds its files."""

import json
import re
import threading
from contextlib import contextmanager
from email import message_from_bytes
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from urllib.parse import parse_qs, urlsplit

TOKEN = "7~a-made-up-token"
DUE, IN_TIME, A_DAY_LATE = "2027-03-05T23:59:00Z", "2027-03-05T20:00:00Z", "2027-03-06T20:00:00Z"
PAGE = 3  # items, whatever is asked for
COURSE = "/api/v1/courses/12"
BASE = f"{COURSE}/assignments/55"
# What can be made to happen to a request, in place of its answer or after its work is done.
THROTTLED, FORBIDDEN, BROKEN, DROPPED = "429", "403", "500", "dropped half way"


class Canvas:
    def __init__(self):
        self.token, self.host, self.file_host = TOKEN, "", ""
        self.assignment = {"id": 55, "name": "Homework 4", "points_possible": 50, "published": True, "due_at": DUE}
        self.others = [{"id": 54, "name": "Homework 3"}, {"id": 56, "name": "Homework 40"}]
        self.submissions, self.sections, self.files = {}, {}, {}
        self.late_percent = 0
        self.jobs_fail_after = None  # this many grades
        self.mishaps = []  # each is a method, a pattern for a path, and what happens, once
        self.requests = []  # each is a host, a method, a path, and the Authorization header
        self._ids = count(9000)

    def enrol(self, user, login, name, section, **more):
        person = {"id": user, "name": " ".join(name.split(", ")[::-1]), "sortable_name": name, "login_id": login}
        usual = {"user_id": user, "user": person, "attempt": None, "submitted_at": None, "score": None}
        usual |= {"cached_due_date": DUE, "group": {"id": None}, "submission_history": [], "submission_comments": []}
        self.submissions[user] = usual | more
        self.sections.setdefault(section, []).append({"id": user})

    def _stored(self, name, content):
        self.files[number := next(self._ids)] = content
        return {"id": number, "display_name": name, "size": len(content), "url": f"{self.host}/files/{number}/download"}

    def hand_in(self, users, content, time=IN_TIME, name="hw4.ipynb"):
        file = self._stored(name, content)
        for own in map(self.submissions.get, users):
            attempt = {"attempt": (own["attempt"] or 0) + 1, "submitted_at": time, "attachments": [file]}
            attempt["late"] = time > own["cached_due_date"]
            own.update(attempt)
            own["submission_history"].append(attempt)

    def grade(self, user, score):
        group = self.submissions[user]["group"]["id"]
        is_shared = group and not self.assignment.get("grade_group_students_individually", True)
        for own in self.submissions.values():
            if own["user_id"] == user or (is_shared and own["group"]["id"] == group):
                taken = 50 * self.late_percent / 100 if own.get("late") else 0
                own.update(score=float(score) - taken, points_deducted=taken or None)

    def scores(self):
        return {own["user"]["login_id"]: own["score"] for own in self.submissions.values()}

    def comments(self):
        return {own["user"]["login_id"]: len(own["submission_comments"]) for own in self.submissions.values()}

    def _paged(self, path, query, items):
        start = int(query.get("bookmark", ["0"])[0])
        link = {"Link": f'<{self.host}{path}?bookmark={start + PAGE}>; rel="next"'} if items[start + PAGE :] else {}
        return 200, items[start : start + PAGE], link

    def _bulk(self, form):
        for done, (key, [score]) in enumerate(form.items()):
            if done == self.jobs_fail_after:
                break
            self.grade(int(re.search(r"\d+", key)[0]), score)
        return 200, {"id": 1, "workflow_state": "queued"}, {}

    def _edit(self, own, form):
        if score := form.get("submission[posted_grade]"):
            self.grade(own["user_id"], score[0])
        if text := form.get("comment[text_comment]"):
            files = [{"id": int(number)} for number in form["comment[file_ids][]"]]
            own["submission_comments"].append({"comment": text[0], "attachments": files})
        return 200, own, {}

    def answer(self, method, path, query, form):
        lists = {
            f"{COURSE}/assignments": [*self.others, self.assignment],
            f"{COURSE}/sections": [{"name": name, "students": own} for name, own in self.sections.items()],
            f"{BASE}/submissions": list(self.submissions.values()),
        }
        state = "completed" if self.jobs_fail_after is None else "failed"
        things = {COURSE: {"name": "CS 1"}, BASE: self.assignment, "/api/v1/progress/1": {"workflow_state": state}}
        if self.late_percent:
            things[f"{COURSE}/late_policy"] = {"late_policy": {"late_submission_deduction_enabled": True}}
        if path in lists or path in things:
            return self._paged(path, query, lists[path]) if path in lists else (200, things[path], {})
        if path == f"{BASE}/submissions/update_grades":
            return self._bulk(form)
        if found := re.fullmatch(r"/files/(\d+)/download", path):
            return 302, {}, {"Location": f"{self.file_host}/{found[1]}"}
        if found := re.fullmatch(r"/api/v1/files/(\d+)/create_success", path):
            return 200, {"id": int(found[1]), "url": "..."}, {}
        if path.endswith("/comments/files"):
            return 200, {"upload_url": f"{self.file_host}/upload", "upload_params": {"key": "as given"}}, {}
        if found := re.fullmatch(rf"{BASE}/submissions/(\d+)", path):
            return self._edit(self.submissions[int(found[1])], form)
        return 404, {}, {}

    def answer_for_files(self, path, kind, body):
        if path != "/upload":
            return 200, self.files[int(path[1:])], {}
        key, file = message_from_bytes(f"Content-Type: {kind}\n\n".encode() + body).get_payload()
        assert key.get_payload() == "as given"
        number = self._stored(file.get_filename(), file.get_payload(decode=True))["id"]
        return 303, {}, {"Location": f"{self.host}/api/v1/files/{number}/create_success"}


class Handler(BaseHTTPRequestHandler):
    def _reply(self):
        canvas, address, token = self.server.canvas, urlsplit(self.path), self.headers.get("Authorization")
        host, body = (
            f"http://127.0.0.1:{self.server.server_port}",
            self.rfile.read(int(self.headers["Content-Length"] or 0)),
        )
        canvas.requests.append((host, self.command, address.path, token))
        due = next(
            (each for each in canvas.mishaps if each[0] == self.command and re.search(each[1], address.path)), None
        )
        mishap = due and canvas.mishaps.pop(canvas.mishaps.index(due))[2]
        if mishap in (THROTTLED, FORBIDDEN, BROKEN):
            return int(mishap), b"403 Forbidden (Rate Limit Exceeded)", {}, False
        if host == canvas.file_host:
            return *canvas.answer_for_files(address.path, self.headers["Content-Type"], body), mishap
        if token != f"Bearer {canvas.token}":
            return 401, {"errors": [{"message": "Expired access token."}]}, {"WWW-Authenticate": "Bearer"}, False
        return *canvas.answer(self.command, address.path, parse_qs(address.query), parse_qs(body.decode())), mishap

    def do_GET(self):
        status, content, headers, is_dropped = self._reply()
        content = content if isinstance(content, bytes) else json.dumps(content).encode()
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(content)}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content[: len(content) // 2] if is_dropped else content)

    do_POST = do_PUT = do_GET

    def log_message(self, *args):
        pass


@contextmanager
def running_canvas():
    canvas, servers = Canvas(), [ThreadingHTTPServer(("127.0.0.1", 0), Handler) for _ in range(2)]
    canvas.host, canvas.file_host = (f"http://127.0.0.1:{server.server_port}" for server in servers)
    for server in servers:
        server.canvas = canvas
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    try:
        yield canvas
    finally:
        for server in servers:
            server.shutdown()
            server.server_close()
