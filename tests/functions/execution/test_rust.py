import json
import os
import shutil
import socket
from pathlib import Path

import pytest

from functions.execution import (
    CompileError,
    DependencyNotFound,
    InvalidCode,
    RustConfig,
    RustExecutor,
)
from functions.execution.host.backends import sandbox_for
from functions.execution.protocol.setup import Setup
from helpers import missing, ontofn


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    if not shutil.which("cargo") or not any(Path("/usr/share/cargo/registry").glob("serde_json*")):
        missing("Rust and Debian's librust-serde-json-dev are needed, to build with no network")
    return tmp_path_factory.mktemp("cache")


@pytest.fixture(scope="module")
def rust(cache):
    return RustExecutor(config=RustConfig(cache / "ontofn/rust", memory_mb=256))


def program(body):
    return f"use serde_json::{{json, Value}};\nfn run(input: Value) -> Value {{ {body} }}"


DOUBLE = program('println!("hi"); json!({"twice": input["n"].as_i64().unwrap() * 2})')


def test_json_goes_in_and_comes_out_and_the_binary_is_cached(rust, cache):
    run = rust.execute(DOUBLE, {"n": 21}, 10)
    assert run.success is True
    assert run.result == {"twice": 42}
    assert run.output == "hi\n"
    built = {path: path.stat().st_mtime_ns for path in cache.rglob("programs/*")}
    assert "panicked at code.rs:2" in rust.execute(DOUBLE, {}).error
    assert {path: path.stat().st_mtime_ns for path in cache.rglob("programs/*")} == built != {}


def test_the_second_backend_runs_programs_too(cache):
    executor = RustExecutor(sandbox_for("nono", Setup()), RustConfig(cache / "ontofn/rust"))
    assert executor.execute(program("input"), [1]).result == [1]


@pytest.mark.parametrize(
    ("code", "error", "said"),
    [
        ("fn main() {}", InvalidCode, "must define"),
        (program("let x: i32 = input; input"), CompileError, r"(?s)E0308.*code.rs:2"),
        ("use rand::Rng;\n" + program("input"), DependencyNotFound, "no crate rand"),
        (
            program(f"json!(include_str!({json.dumps(__file__)}))"),
            CompileError,
            "Permission denied",
        ),
        (program('json!(env!("HOME"))'), CompileError, "not defined"),
    ],
    ids=["no run", "types", "crate", "include_str", "env"],
)
def test_code_that_cannot_run_raises(rust, code, error, said):
    with pytest.raises(error, match=said):
        rust.execute(code)


def test_the_program_is_confined(rust, tmp_path):
    (canary := tmp_path / "canary").write_text("secret")
    code = program("""
        let (me, canary) = (std::env::args().next().unwrap(), input[0].as_str().unwrap());
        json!([
            std::fs::read(canary).is_ok(),
            std::fs::write(canary, "x").is_ok(),
            std::fs::write(std::path::Path::new(&me).with_extension("x"), "x").is_ok(),
            std::net::TcpStream::connect(input[1].as_str().unwrap()).is_ok(),
            std::process::Command::new(&me).spawn().is_ok(),
            std::env::vars().count() > 0,
            std::thread::spawn(|| false).join().unwrap(),
        ])""")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        given = [str(canary), "{}:{}".format(*listener.getsockname())]
        assert rust.execute(code, given).result == [False] * 7


def test_the_program_is_held_to_its_limits(rust):
    code = program("if input == 0 { loop {} } json!(std::hint::black_box(vec![1u8; 1 << 30])[9])")
    assert "timed out" in rust.execute(code, 0, timeout=1).error
    assert "memory allocation" in rust.execute(code, 1).error


def test_the_command_line_offers_it(cache, tmp_path):
    options = {"cwd": tmp_path, "env": os.environ | {"XDG_CACHE_HOME": str(cache)}}
    done = ontofn("exec", "--lang", "rust", "-c", DOUBLE, "--input", '{"n": 1}', **options)
    assert done.stdout == '{"twice": 2}\n'
    assert done.stderr == "hi\n"
