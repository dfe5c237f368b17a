"""What the worker lets a server do, and which components a stroke takes."""

import json
import queue
import re
import threading
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from playwright.sync_api import expect
from websockets.sync.server import serve

from vflow_live.browser import injector, tab, world
from vflow_live.studio import extension, pairing

TOKEN = pairing.new_token()


@pytest.fixture
def stand_in():
    """Starts a server that signs with a token of the test's choice, sends commands, and collects the answers."""
    running = []

    def start(token, commands):
        answers = queue.Queue()

        def converse(socket):
            socket.send(json.dumps({"type": "challenge", "challenge": "ours"}))
            theirs = json.loads(socket.recv())["challenge"]
            socket.send(json.dumps({"type": "welcome", "proof": pairing.proof(token, "server", port, theirs)}))
            for message in map(json.loads, socket):
                if message["type"] == "answer":
                    answers.put(message)
                    continue
                for number, (method, params) in enumerate(commands):
                    socket.send(json.dumps({"type": "command", "id": number, "method": method, "params": params}))

        running.append(serve(converse, "127.0.0.1", 0))
        port = running[-1].socket.getsockname()[1]
        threading.Thread(target=running[-1].serve_forever, daemon=True).start()
        return f"{port}-{TOKEN}", answers

    yield start
    for server in running:
        server.shutdown()


@pytest.fixture(scope="module")
def modules(extended):
    """A page of the extension, in which its modules can be imported."""
    with extended.new_page() as page:
        page.goto(f"{extension.origin()}/manifest.json")
        yield page


def test_the_allow_list_is_what_a_tab_sends(modules):
    allowed = modules.evaluate("import('/worker/tab.js').then(({ ALLOWED }) => [...ALLOWED])")
    only_for_masks = {"DOM.resolveNode", "DOM.getTopLayerElements", "Runtime.callFunctionOn"}
    only_with_events = {"CSS.styleSheetAdded", "CSS.getStyleSheetText", "CSS.setStyleSheetText"}
    assert set(allowed) | only_for_masks | only_with_events == set(
        re.findall(
            r'"([A-Z]\w+\.[a-z]\w+)"', "".join(Path(each.__file__).read_text() for each in (tab, injector, world))
        )
    )


def test_only_listed_methods_are_relayed_and_scripts_stay_out_of_the_pages_world(stand_in, open_studio, site):
    commands = [("Page.reload", {}), ("Runtime.evaluate", {"expression": "typeof own + ' ' + document.title"})]
    code, answers = stand_in(TOKEN, commands)
    open_studio(site.add("/", "<title>Chosen</title><script>var own = 1</script>"), code)
    refused, evaluated = sorted((answers.get(timeout=30) for _ in commands), key=lambda answer: answer["id"])
    assert refused["error"] == "the extension does not relay Page.reload"
    assert evaluated["result"]["result"]["value"] == "undefined Chosen"


def test_a_server_without_the_token_gets_no_tab(stand_in, open_studio, kettle):
    code, answers = stand_in(pairing.new_token(), [("Page.getFrameTree", {})])
    studio = open_studio(kettle(), code)
    expect(studio.notice).to_contain_text("not the server that this browser is paired with")
    assert answers.empty()
    assert studio.snapshot() == studio.original


def taken(modules, points):
    return modules.evaluate("async (points) => (await import('/overlay/stroke.js')).taken(points, true)", points)


@given(st.lists(st.tuples(st.integers(0, 300), st.integers(0, 300), st.none() | st.integers(0, 5)), min_size=1))
def test_a_stroke_takes_its_ends_and_only_what_it_touched(modules, trail):
    points = [{"x": x, "y": y, "time": 16 * place, "element": element} for place, (x, y, element) in enumerate(trail)]
    found = taken(modules, points)
    touched = [element for _, _, element in trail]
    assert len(set(found)) == len(found)
    assert {touched[0], touched[-1]} - {None} <= set(found) <= set(touched) - {None}
    assert touched[0] is None or found[0] == touched[0]


def test_a_pause_takes_its_component_and_not_the_neighbours(modules):
    """A straight stroke down five lines of 20 pixels, resting on the third."""
    points = [{"x": 0, "y": y, "time": y + 300 * (y > 50), "element": y // 20} for y in range(0, 100, 2)]
    assert taken(modules, points) == [0, 2, 4]


BOXES = st.tuples(st.integers(0, 700), st.integers(0, 500), st.integers(20, 400), st.integers(14, 200))


@given(BOXES, st.lists(st.tuples(st.integers(-60, 60), st.integers(-40, 40)), max_size=2))
def test_a_marker_covers_no_label(modules, box, offsets):
    labels = [(box[0] + across, box[1] + down, 26, 22) for across, down in offsets]
    x, y = modules.evaluate(
        "async (args) => (await import('/overlay/shapes.js')).freePlace(...args)", [box, 16, labels]
    )
    assert all(max(left - x, x - left - w, top - y, y - top - h) >= 16 for left, top, w, h in labels)


def test_a_marker_keeps_off_the_buttons_beside_its_own(modules):
    box, others = (300, 200, 100, 40), [(190, 200, 100, 40), (410, 200, 100, 40), (100, 150, 500, 40)]
    place = "async (args) => (await import('/overlay/shapes.js')).freePlace(...args)"
    x, y = modules.evaluate(place, [box, 16, [], [box, *others]])
    assert 300 < x < 400
    assert y == 240 + 16 + 6


def test_a_problem_of_all_edits_together_outlasts_a_switch(modules):
    notes = """async (on) => {
      const { keyOf, newState, notesOf } = await import('/worker/state.js');
      const state = { ...newState(), rates: { before: { rate: 0.1 } } };
      const edits = (state.work.edits = on.map((on, id) => ({ id, on, notes: id ? [] : ['Mind the guard.'] })));
      const problems = ['Words collide', 'Too faint'].map((text) => ({ key: text, text }));
      state.work.verdicts[keyOf(state.work, edits)] = { before: 0.1, problems, everywhere: true };
      state.work.verdicts[keyOf(state.work, [edits[2]])] = { before: 0.1, problems: problems.slice(1) };
      return notesOf(state);
    }"""
    assert modules.evaluate(notes, [True, True, True]) == ["Words collide.", "Mind the guard."]
    assert modules.evaluate(notes, [True, True, False]) == ["With all edits on: Words collide.", "Mind the guard."]
    assert modules.evaluate(notes, [False, True, False]) == []
