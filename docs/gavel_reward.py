"""Reward functions for verl and TRL that ask `gavel serve --api`. Copy this file: it needs only the standard library.

GAVEL_URL is the server's address, and GAVEL_TOKEN its token.
"""
from __future__ import annotations

import http.client
import json
import logging
import os
import time
import urllib.error
import urllib.request
from typing import Any, Iterator

MOST_BYTES = 8 << 20  # in one request, unless a single sample is larger
TIMEOUT_SECONDS = 3600
PAUSES = (0, 1, 2, 4, 8, 16)  # in seconds, before each try

log = logging.getLogger("gavel")


class NotJudged(RuntimeError):
    """Says that a sample has no reward, through no fault of its own."""


def score(samples: list[dict[str, Any]], **options: bool) -> list[dict[str, Any]]:
    """Gives the result of each sample, in order. options are the other fields of POST /v1/score."""
    results: list[dict[str, Any]] = []
    for batch in batches([json.dumps(sample, default=to_plain) for sample in samples]):
        body = json.dumps({**options, "samples": None}).replace("null", "[%s]" % ",".join(batch))
        results += post(body.encode())["results"]
    return results


def compute_score(
    data_source: str, solution_str: str, ground_truth: Any, extra_info: Any = None,
    partial: bool = False, unjudged: float | None = None, language: str | None = None, thinking: bool = False, **_: Any,
) -> float:
    """Is verl's reward function. A sample that cannot be judged raises NotJudged, or is logged and gets unjudged."""
    # The rest of extra_info differs between the samples of a problem, which the server would then prepare for each.
    function = {name: value for name, value in (extra_info or {}).items() if name in ("fn_name", "func_name")}
    problem = {"reward_model": {"ground_truth": ground_truth}, **function}
    [result] = score([sample_of(solution_str, problem, language, thinking)], fenced=True, all=partial)
    if result["reward"] is not None:
        return float(result["reward"])
    if unjudged is None:
        raise NotJudged("a row of %s: %s" % (data_source, result["message"]))
    log.warning("a sample of %s was not judged, and gets %s: %s", data_source, unjudged, result["message"])
    return unjudged


def trl_reward(
    completions: list[Any], partial: bool = False, language: Any = None, thinking: bool = False, **columns: Any,
) -> list[float | None]:
    """Is a reward function for TRL. A sample that cannot be judged is logged, and gets None, which TRL leaves out."""
    columns.pop("completion_ids", None)
    columns.pop("prompts", None)
    columns = {name: column for name, column in columns.items() if isinstance(column, list) and len(column) == len(completions)}
    if "entry_point" in columns:
        # TRL has made a chat's prompt of this column. A reply is a whole solution, which needs none.
        columns["prompt"] = [""] * len(completions)
    samples = []
    for i, completion in enumerate(completions):
        reply = completion if isinstance(completion, str) else completion[-1]["content"]
        problem = {name: column[i] for name, column in columns.items()}
        samples.append(sample_of(reply, problem, language[i] if isinstance(language, list) else language, thinking))
    results = score(samples, fenced=True, all=partial)
    for result in results:
        if result["reward"] is None:
            log.warning("a sample was not judged, and gets no reward: %s", result["message"])
    return [result["reward"] for result in results]


def sample_of(reply: str, problem: dict[str, Any], language: str | None, thinking: bool) -> dict[str, Any]:
    return {"solution": "<think>" + reply if thinking else reply, "problem": problem, "language": language}


def to_plain(value: Any) -> Any:
    """Converts NumPy's arrays, as which a row's lists may come."""
    return value.tolist() if hasattr(value, "tolist") else str(value)


def batches(samples: list[str]) -> Iterator[list[str]]:
    batch: list[str] = []
    size = 0
    for sample in samples:
        if batch and size + len(sample) > MOST_BYTES:
            yield batch
            batch, size = [], 0
        batch.append(sample)
        size += len(sample)
    if batch:
        yield batch


def post(body: bytes) -> Any:
    """Tries again while the server is busy or cannot be reached, for about half a minute."""
    url = os.environ.get("GAVEL_URL", "http://127.0.0.1:7421").rstrip("/") + "/v1/score"
    headers = {"Authorization": "Bearer " + os.environ.get("GAVEL_TOKEN", ""), "Content-Type": "application/json"}
    for pause in PAUSES:
        time.sleep(pause)
        try:
            with urllib.request.urlopen(urllib.request.Request(url, body, headers), timeout=TIMEOUT_SECONDS) as answer:
                return json.load(answer)
        except urllib.error.HTTPError as refusal:
            cause = refusal.read().decode(errors="replace").strip()
            if refusal.code not in (429, 502, 503, 504):
                break
        except (OSError, http.client.HTTPException) as failure:
            cause = str(failure)
        log.warning("%s did not answer: %s", url, cause)
    raise NotJudged("%s gave no results: %s" % (url, cause))
