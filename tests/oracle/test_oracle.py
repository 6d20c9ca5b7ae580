"""However a program is debugged, it sends, does and reaches what it would under plain Python.

By default a sample of the slow ways is tried. `SGSTUDIO_ORACLE=all` tries the whole table.
"""

import itertools

import pytest

from studio.protocol.requests import Breakpoint
from tests.oracle.bench import Bench
from tests.oracle.subjects import SUBJECTS, WHOLE_TABLE
from tests.support.interpreter import needs

HELD_INSIDE = ("agent", "ask_often", "stream_often", "retry", "async_retry", "error_handler")
FORKS_BY_DEFAULT = 3
COUNTED = ("nodes", "requests", "effects")


@pytest.fixture(scope="module")
def bench(tmp_path_factory):
    bench = Bench(tmp_path_factory.mktemp("oracle"))
    yield bench
    bench.close()


@pytest.fixture(scope="module")
def plain(bench):
    known = {}

    def run(subject):
        needs(*subject.since)
        if subject.name not in known:
            known[subject.name] = bench.plain(subject)
        return known[subject.name]

    return run


def tried(way, names=SUBJECTS):
    chosen = [
        pytest.param(subject, id=subject.name)
        for subject in map(SUBJECTS.get, names)
        if way not in subject.not_tried
    ]
    return pytest.mark.parametrize("subject", chosen)


def every_other(first):
    return list(SUBJECTS)[slice(None) if WHOLE_TABLE else slice(first, None, 2)]


def assert_same(found, expected, whole=True):
    """A run that is not `whole` may leave things out, as a fork does what came before it."""
    assert found.error == expected.error
    assert found.state == expected.state, difference("state", found.state, expected.state)
    for name in COUNTED:
        ours, theirs = getattr(found, name), getattr(expected, name)
        extra, missing = sorted(ours - theirs), sorted(theirs - ours)
        is_same = not extra and not (whole and missing)
        assert is_same, difference(name, str(extra), str(missing))


def difference(name, found, expected):
    pairs = enumerate(itertools.zip_longest(found, expected))
    start = max(next((at for at, (a, b) in pairs if a != b), 0) - 60, 0)
    return f"{name}\ndebugged: {found[start:][:200]}\nplain:    {expected[start:][:200]}"


@tried("straight")
def test_straight_and_replayed(bench, plain, subject):
    expected = plain(subject)
    assert expected.nodes and bool(expected.error) == subject.fails
    bench.begin(subject, record=True).finish()
    assert_same(bench.observed(), expected)
    if "replayed" in subject.not_tried:
        return

    replayer = bench.replay(subject)
    assert replayer.divergence() is None
    replayed = bench.observed(bench.replaying)
    assert_same(replayed, expected, whole=False)
    assert not replayed.requests


@tried("stepped", every_other(0))
def test_stepped(bench, plain, subject):
    expected = plain(subject)
    bench.begin(subject).finish("into")
    assert_same(bench.observed(), expected)


@tried("held", HELD_INSIDE)
def test_held_at_every_error_and_model_call(bench, plain, subject):
    expected, play = plain(subject), bench.begin(subject, max_tokens=1)
    bench.live.set_breakpoints([Breakpoint("error")])
    play.finish()
    assert play.pauses
    assert_same(bench.observed(), expected)


@tried("held", HELD_INSIDE)
def test_let_go_at_every_error_and_spent_budget(bench, plain, subject):
    expected, play = plain(subject), bench.begin(subject, max_tokens=7, exits=True)
    bench.live.set_breakpoints([Breakpoint("error")])
    resume_as_commands_do(bench, play, expected, "continue")
    assert play.pauses and play.restarted == subject.name.endswith("often")


@tried("released")
def test_let_go_at_every_pause(bench, plain, subject):
    expected = plain(subject)
    resume_as_commands_do(bench, bench.begin(subject, exits=True), expected)


@tried("fresh", SUBJECTS if WHOLE_TABLE else ["seeded_in_a_node"])
def test_resumed_in_a_fresh_runner(bench, plain, subject):
    """A runner takes seconds to start, so most subjects get a new one at one seeded pause."""
    expected = plain(subject)
    pauses = range(1, max(expected.nodes.total(), 2))
    fresh = pauses if subject.file == "watched.py" else [pauses[subject.seed % len(pauses)]]
    resume_as_commands_do(bench, bench.begin(subject, exits=True), expected, fresh=fresh)


def resume_as_commands_do(bench, play, expected, pace="into", fresh=()):
    debugger = bench.live

    def leave():
        debugger.release()
        if debugger.status == "paused" and play.pauses in fresh:
            debugger.runners.drop_current()
        debugger.open_thread(debugger.thread.id)

    play.finish(pace, leave)
    found = bench.observed()
    if play.restarted:  # It was announced, so more of the same is right.
        for name in COUNTED:
            ours, theirs = getattr(found, name), getattr(expected, name)
            ours.subtract({key: ours[key] - n for key, n in theirs.items() if ours[key] > n})
    assert_same(found, expected)


@tried("forked", every_other(1))
def test_forked_at_every_step(bench, plain, subject):
    expected = plain(subject)
    play = bench.begin(subject)
    play.finish()
    steps = list(bench.live.branch.steps)
    if expected.error == "GraphRecursionError":
        steps.pop()  # Where LangGraph stopped by itself, going on renews the limit.
    stride = 1 if WHOLE_TABLE else -(-len(steps) // FORKS_BY_DEFAULT)
    for step in steps[subject.seed % stride :: stride]:
        bench.forget()
        play.fork(step)
        assert_same(bench.observed(), expected, whole=False)
