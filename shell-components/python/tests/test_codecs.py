"""Seeded property tests of the framing and the two forms."""

import io
import random

import pytest

from conch.protocol.batched import BatchedCodec, from_ranges, to_ranges
from conch.protocol.classic import ClassicCodec
from conch.protocol.framing import framing_named
from conch.protocol.json_frames import FrameReader, frame, to_json
from conch.protocol.messages import Reply, Route
from conch.protocol.streams.handshake import Handshake
from scripted_host import ENCODE, FRAMES, encode, handshake, stream, unbatch

STREAMS = [stream(f"S{width}", {f"f{i}": "any" for i in range(width)}) for width in range(4)]


@pytest.fixture(params=range(30))
def rng(request):
    return random.Random(request.param)


def value(rng, depth=0):
    def text():
        return "".join(rng.choices(["\nend\n", "é", "🌊", '"', "\\", "\0", "\u2028", "a"], k=3))

    makers = [
        text,
        lambda: rng.choice([None, True, False, -0.0, 1.0, 5e-324]),
        lambda: rng.randint(-(2**80), 2**80),
        lambda: rng.uniform(-1e9, 1e9),
        lambda: [value(rng, depth + 1) for _ in range(rng.randrange(3))],
        lambda: {text(): value(rng, depth + 1) for _ in range(rng.randrange(3))},
    ]
    return rng.choice(makers if depth < 2 else makers[:4])()


@pytest.mark.parametrize("step", [1, 7, 1 << 20])
def test_messages_survive_any_cut(rng, step):
    messages = [value(rng) for _ in range(20)]
    data = b"".join(rng.choice([frame, encode])(message) for message in messages)
    reader = FrameReader()
    read = [m for i in range(0, len(data), step) for m in reader.feed(data[i : i + step])]
    assert repr(read) == repr(messages)


def test_ranges_keep_their_ids(rng):
    ids = sorted(rng.sample(range(40), rng.randint(1, 40)))
    if rng.random() < 0.3:
        rng.shuffle(ids)
    assert list(from_ranges(to_ranges(ids))) == ids


def test_a_batch_gives_its_tuples_in_order(rng, framing):
    order = rng.choices(range(4), k=30)
    interleaved = rng.random() < 0.5
    if not interleaved:
        order.sort()
    rows = [tuple(value(rng) for _ in range(width)) for width in order]
    groups = [
        {
            "input": width,
            "task": 10 + width,
            "count": order.count(width),
            "columns": [[row[i] for row in rows if len(row) == width] for i in range(width)],
        }
        for width in range(4)
    ]
    message = {"id": 17, "groups": groups, **({"order": order} if interleaved else {})}
    message = framing_named(framing).reader().feed(ENCODE[framing](message))[0]
    offer = Handshake(handshake("batched", inputs=STREAMS), framing == "protobuf")
    batch = BatchedCodec(framing_named(framing), offer, False).batch(message)
    assert list(batch.ids) == list(range(17, 47))
    assert list(batch.tuples) == [
        (i, "source", f"S{len(row)}", 10 + len(row), row) for i, row in enumerate(rows, 17)
    ]


@pytest.mark.parametrize("codec", [BatchedCodec, ClassicCodec])
def test_a_reply_says_the_same_however_it_is_split(rng, codec, framing):
    limit = rng.choice([900, 2000, 1 << 20])
    offer = Handshake(handshake("batched", outputs=STREAMS, maxFrameBytes=limit))
    by_width = [Route(offer.output(f"S{width}"), None, False) for width in range(4)]
    rows = [tuple(value(rng) for _ in range(rng.randrange(4))) for _ in range(60)]
    bad = set(rng.sample(range(60), rng.choice([0, 3])))
    for index in bad:
        rows[index] = (rng.choice(["\ud800", "x" * limit]),)
    id_ = codec.id_type
    acks = list(map(id_, range(0, 900, 2)))
    reply = Reply([by_width[len(row)] for row in rows], rows, list(map(id_, range(60))), acks=acks)

    frames = codec(framing_named(framing), offer, False).encode(reply)

    assert max(map(len, frames)) <= limit
    messages = [
        m for _, whole in FRAMES[framing](io.BytesIO(b"".join(frames))) for m in unbatch(whole)
    ]
    kept = [(list(row), [id_(i)]) for i, row in enumerate(rows) if i not in bad]
    assert repr([(m["tuple"], m["anchors"]) for m in messages[: len(kept)]]) == repr(kept)
    refusals = messages[len(kept) : 60]
    assert [(m["command"], list(map(int, m["anchors"]))) for m in refusals] == [
        ("refuse", [i]) for i in sorted(bad)
    ]
    assert messages[60:] == [{"command": "ack", "id": i} for i in acks]


def test_columns_of_any_strings_are_framed_as_the_encoder_would():
    chance = random.Random(9)
    letters = [*map(chr, range(1, 40)), *'\\\\"",aé🌊\x7f\u2028']
    for _ in range(300):
        longest = chance.choice([3, 300])
        column = ["".join(chance.choices(letters, k=chance.randrange(longest))) for _ in range(3)]
        column.insert(chance.randrange(4), chance.choice(["", "", "\0", None, 7]))
        group = {"count": 4, "columns": [column, column[::-1]]}
        message = {"command": "reply", "groups": [group, {"count": 1, "columns": []}]}
        assert frame(message) == to_json(message).encode() + b"\nend\n"
