"""Asks the gate before acting, with Python's standard library alone.

HOLDFAST_TOKEN=... python3 gate.py AGENT
"""

import http.client
import json
import os
import sys
import time
import urllib.error
import urllib.request
import uuid

URL = os.environ.get("HOLDFAST_URL", "http://127.0.0.1:3000").rstrip("/")


class Refused(Exception):
    pass


def post(step):
    """Sends one step. A retry has the same id, so the gate records the step once."""
    headers = {"Authorization": "Bearer " + os.environ["HOLDFAST_TOKEN"], "Content-Type": "application/json"}
    request = urllib.request.Request(URL + "/api/v1/actions", json.dumps(step).encode(), headers)
    for attempt in range(4):
        try:
            with urllib.request.urlopen(request, timeout=15) as answer:
                return json.load(answer)
        except urllib.error.HTTPError as error:
            if error.code not in (429, 503):
                raise RuntimeError(error.read().decode()) from None
            time.sleep(int(error.headers.get("Retry-After", 1)))
        except (OSError, http.client.HTTPException):
            time.sleep(0.1 * 2**attempt)
    raise RuntimeError("The gate cannot be reached, so nothing may be done.")


class Task:
    def __init__(self, agent, goal, **terms):
        self.place = {"agent": agent, "trajectory": uuid.uuid4().hex}
        self.ask({"type": "task", "goal": goal, **terms})

    def ask(self, action, evidence=()):
        """Returns the decision if the action may go ahead, and raises if not."""
        while True:
            decision = post({**self.place, "id": uuid.uuid4().hex, "action": action, "evidence": list(evidence)})
            for change in decision.get("changes", []):
                print("The rules changed:", change)  # Show these to your model.
            self.place["state"] = decision["state"]
            if decision["verdict"] in ("admit", "redact") or decision["enforced"] is False:
                return decision
            if "fresh" not in decision["failed"]:
                raise Refused(decision["reason"])


if __name__ == "__main__":
    task = Task(sys.argv[1], "Take notes.", scope={"write": ["notes.txt"], "tell": ["user"]})

    step = task.ask({"type": "file.write", "path": "notes.txt", "content": "Hello.\n"})
    with open("notes.txt", "w") as notes:
        notes.write("Hello.\n")
    result = task.ask({"type": "result", "of": step["id"], "ok": True})

    try:
        task.ask({"type": "file.delete", "path": "notes.txt"})
        os.remove("notes.txt")
    except Refused as refusal:
        print(refusal)

    summary = "Done, with the key sk-EXAMPLEEXAMPLEEXAMPLE00."
    ending = task.ask({"type": "finish", "ok": True, "content": summary}, evidence=[result["id"]])
    print(ending.get("content", summary))  # A decision has content only when it was redacted.
