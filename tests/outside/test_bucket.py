"""A class at an `s3://` address, on a SeaweedFS that the test starts on loopback. The students are invented."""

import contextlib
import json
import os
import socket
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from escola_tui.base.errors import EscolaError
from escola_tui.base.translator import Translator
from escola_tui.classroom.shared.bucket import BucketTransport
from escola_tui.classroom.student.link import join
from escola_tui.classroom.teacher.classes import create_class
from tests.support.command import SAMPLE_COURSE, escola
from tests.support.lab import PEOPLE, Chair, draft, passing
from tests.support.served import PATIENCE, Server, Visitor, served_class

KEYS = {"AWS_ACCESS_KEY_ID": "invented", "AWS_SECRET_ACCESS_KEY": "an-invented-secret"}
SERVICES = [f"{name}.port{kind}" for name in ("master", "volume", "filer", "s3") for kind in ("", ".grpc")]


class Seaweed:
    def __init__(self, folder):
        with contextlib.ExitStack() as stack:
            listeners = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in SERVICES]
            ports = {name: each.getsockname()[1] for name, each in zip(SERVICES, listeners, strict=True)}
        credential = {"accessKey": KEYS["AWS_ACCESS_KEY_ID"], "secretKey": KEYS["AWS_SECRET_ACCESS_KEY"]}
        identity = {"name": "school", "credentials": [credential], "actions": ["Admin", "Read", "Write", "List"]}
        (folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
        self._command = ["weed", "server", "-ip=127.0.0.1", "-ip.bind=127.0.0.1", f"-dir={folder}", "-s3"]
        self._command += [f"-s3.config={folder}/s3.json", "-s3.port.iceberg=0", "-master.telemetry=false"]
        self._command += ["-master.peers=none", "-master.volumeSizeLimitMB=50", "-volume.max=30"]
        self._command += [f"-{name}={port}" for name, port in ports.items()]
        self._folder = folder
        self.environment = KEYS | {"AWS_ENDPOINT_URL": f"http://127.0.0.1:{ports['s3.port']}"}

    def start(self):
        with (self._folder / "weed.log").open("ab") as log:
            self.process = subprocess.Popen(self._command, cwd=self._folder, stdout=log, stderr=log)
        deadline = time.monotonic() + PATIENCE
        with pytest.MonkeyPatch.context() as patch:
            for name, value in self.environment.items():
                patch.setenv(name, value)
            while True:
                try:
                    BucketTransport("s3://escola").put("ready", b"x")  # SeaweedFS makes the bucket for an admin.
                    return
                except EscolaError:
                    assert time.monotonic() < deadline, (self._folder / "weed.log").read_text()[-2000:]
                    time.sleep(0.2)

    def stop(self):
        self.process.kill()
        self.process.wait()


@pytest.fixture(scope="module")
def seaweed(tmp_path_factory):
    service = Seaweed(tmp_path_factory.mktemp("seaweed"))
    service.start()
    yield service
    service.stop()


@pytest.fixture(autouse=True)
def keys(seaweed, monkeypatch):
    for name in [name for name in os.environ if name.startswith("AWS_")]:
        monkeypatch.delenv(name)
    for name, value in seaweed.environment.items():
        monkeypatch.setenv(name, value)


def class_at(address, tmp_path):
    room = create_class(tmp_path / "teacher", address, "1º B", str(SAMPLE_COURSE))
    room.people.enrol(PEOPLE)
    return room, Chair(join(tmp_path / "seat", address, room.student_called("Caio").code))


def passed_by_caio(room):
    room.collect()
    return next(summary.passed for summary in room.summaries() if summary.student.name.startswith("Caio"))


def test_a_class_lives_in_a_bucket_with_nothing_in_clear(tmp_path):
    room, caio = class_at("s3://escola/2031/1 B", tmp_path)
    assert caio.send(*passing("greeting", "a secret draft")).delivered
    room.notes.send("Bom trabalho!")
    assert passed_by_caio(room) == ["greeting"] and caio.link.sync().directives[-1].text == "Bom trabalho!"
    bucket = BucketTransport("s3://escola/2031/1 B")
    names = [f"{box}/{name}" for box in bucket.listing("").folders for name in bucket.listing(box).files]
    everything = " ".join(names).encode() + b"".join(bucket.read(name, 10**7) for name in names)
    assert len(names) > 4 and not any(word in everything for word in (b"secret", b"Caio", b"trabalho"))
    before = set(names)
    caio.link.sync()
    assert {f"{box}/{name}" for box in bucket.listing("").folders for name in bucket.listing(box).files} == before


def test_a_listing_goes_on_past_its_first_page():
    bucket = BucketTransport("s3://escola/many")
    names = [f"{place}{number:04}{rest}" for number in range(1050) for place, rest in (("box/", ""), ("d", "/file"))]
    with ThreadPoolExecutor(4) as pool:
        stamps = dict(zip(names, pool.map(lambda name: bucket.put(name, name.encode()), names), strict=True))
    assert bucket.listing("box").files == {name[4:]: stamp for name, stamp in stamps.items() if name[:4] == "box/"}
    assert len(bucket.listing("").folders) == 1051
    assert bucket.read("box/1049", 5) == b"box/1" and bucket.read("box/none", 5) is None
    assert bucket.remove("box/1049") and bucket.remove("box/1049") and len(bucket.listing("box").files) == 1049


def test_an_outage_stops_nobody_and_loses_nothing(seaweed, tmp_path):
    room, caio = class_at("s3://escola/outage", tmp_path)
    seaweed.stop()
    try:
        assert not caio.send(draft("kept"), *passing("greeting")).delivered
        assert caio.link.problem.key == "classroom.folder_away"
        room.notes.send("Até amanhã")
        assert passed_by_caio(room) == [] and room.problem.key == "classroom.folder_away"
    finally:
        seaweed.start()
    assert caio.link.sync().delivered and passed_by_caio(room) == ["greeting"]
    assert caio.link.sync().directives[-1].text == "Até amanhã"


@pytest.mark.parametrize(
    ("variable", "value", "words"),
    [
        ("AWS_SECRET_ACCESS_KEY", "another-secret", "refused this computer's keys"),
        ("AWS_ACCESS_KEY_ID", "nobody", "refused this computer's keys"),
        ("AWS_SECRET_ACCESS_KEY", "", "set AWS_ACCESS_KEY_ID"),
    ],
)
def test_a_refused_or_missing_key_is_named_and_the_work_waits(variable, value, words, tmp_path, monkeypatch):
    room, caio = class_at(f"s3://escola/refused-{variable}-{value}", tmp_path)
    with monkeypatch.context() as patch:
        patch.setenv(variable, value)
        assert not caio.send(*passing("greeting")).delivered
        assert words in caio.link.problem.sentence(Translator("en"))
        assert passed_by_caio(room) == [] and words in room.problem.sentence(Translator("en"))
    assert caio.link.sync().delivered and passed_by_caio(room) == ["greeting"]


def test_the_commands_take_the_address_and_name_a_bad_one(tmp_path):
    created = escola("class", "init", "s3://escola/by-command/", "--name", "2A", "--course", "python", cwd=tmp_path)
    assert created.returncode == 0 and "s3://escola/by-command" in created.stdout, created.stderr
    (tmp_path / "names.csv").write_text("name\nAna\n")
    escola("class", "import", tmp_path / "names.csv", "--yes")
    [ana] = json.loads(escola("class", "list", "--json").stdout)
    assert escola("join", "s3://escola/by-command", ana["code"], cwd=tmp_path).returncode == 0
    assert not list(tmp_path.glob("s3*"))
    assert "not an address" in escola("join", "s3://A B", ana["code"]).stderr


async def test_two_servers_with_no_class_of_their_own_share_a_student(tmp_path):
    _, codes = served_class(tmp_path / "teacher", "s3://escola/two-servers", ["Ana"])
    for name in ("first", "second"):
        with Server(tmp_path / name, "--folder", "s3://escola/two-servers") as server:
            async with Visitor(server.url) as ana:
                await ana.open(codes["Ana"])
                if name == "first":
                    await ana.command("/skip")
                    await ana.sees("Exercise 1/")
                    await ana.press("\r")
                    await ana.paste("typed_at_the_first = 1")
                await ana.sees("typed_at_the_first")
