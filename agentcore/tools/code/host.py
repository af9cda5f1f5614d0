"""Runs one script, and gives it the module hermes_tools.

The agent speaks one JSON line at a time on this process's standard input and
output. The script gets neither: it reads nothing, and prints to standard error.
"""

import json
import linecache
import os
import shlex
import sys
import threading
import time
import traceback
import types

PARAMETERS = {
    "read_file": "path offset limit",
    "write_file": "path content cross_profile",
    "patch": "path old_string new_string replace_all mode patch cross_profile",
    "search_files": "pattern target path file_glob limit offset output_mode context",
    "terminal": "command timeout workdir",
    "web_search": "query limit",
    "web_extract": "urls char_limit",
}

answers = os.fdopen(os.dup(0), encoding="utf-8")
requests = os.fdopen(os.dup(1), "w", encoding="utf-8")
os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
os.dup2(2, 1)
turn = threading.Lock()


def exchange(message: dict) -> dict:
    with turn:
        print(json.dumps(message), file=requests, flush=True)
        return json.loads(answers.readline())


def tool(name: str):
    def call(*values, **named):
        arguments = dict(zip(PARAMETERS[name].split(), values), **named)
        return exchange({"tool": name, "arguments": arguments})

    return call


def retry(function, max_attempts: int = 3, delay: float = 2):
    for attempt in range(max_attempts - 1):
        try:
            return function()
        except Exception:
            time.sleep(delay * 2**attempt)
    return function()


def run(code: str) -> None:
    linecache.cache["script.py"] = (len(code), None, code.splitlines(True), "script.py")
    try:
        exec(compile(code, "script.py", "exec"), {"__name__": "__main__"})
    except Exception as error:
        traceback.print_exception(type(error), error, error.__traceback__.tb_next)
        sys.exit(1)


module = sys.modules["hermes_tools"] = types.ModuleType("hermes_tools")
vars(module).update({name: tool(name) for name in PARAMETERS})
vars(module).update(retry=retry, shell_quote=shlex.quote, json_parse=lambda text: json.loads(text, strict=False))
run(exchange({})["code"])
