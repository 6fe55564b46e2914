"""Long runs of the fuzzers: atheris on the readers, and schemathesis and wild requests on a server of our own."""

import argparse
import random
import subprocess
import sys
import tempfile
import time
import traceback
from pathlib import Path

STAGES = ["formulas", "tables", "certificates", "schema", "requests"]


def fuzz_reader(stage: str, seconds: int, seed: int) -> None:
    import atheris

    with atheris.instrument_imports(include=["approxlab.reading", "approxlab.tables", "approxlab.checker"]):
        from benchmarks import nonsense
    check, samples = nonsense.READERS[stage]
    corpus = tempfile.mkdtemp()
    for index, sample in enumerate(samples):
        Path(corpus, str(index)).write_bytes(sample)
    flags = [f"-max_total_time={seconds}", f"-seed={seed}", "-max_len=400", "-timeout=10", "-verbosity=0"]
    flags += ["-print_final_stats=1", f"-artifact_prefix={corpus}/"]
    atheris.Setup([sys.argv[0], corpus, *flags], check)
    atheris.Fuzz()


def schemathesis(address: str, examples: int, seed: int) -> subprocess.CompletedProcess[str]:
    """A request that fits the schema may still be refused, as most texts are not formulas; so that is no failure."""
    checks = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
    command = [str(Path(sys.executable).with_name("schemathesis")), "run", f"{address}/openapi.json", "--url", address]
    command += [
        "--checks",
        checks,
        "--max-examples",
        str(examples),
        "--seed",
        str(seed),
        "--phases",
        "examples,fuzzing",
    ]
    command += ["--request-timeout", "60", "--suppress-health-check", "all", "--generation-database", "none"]
    with tempfile.TemporaryDirectory() as folder:
        return subprocess.run(command, capture_output=True, text=True, cwd=folder)


def fuzz_server(stage: str, seconds: int, seed: int) -> None:
    # Imported here, as atheris can only instrument what has not been imported yet.
    from benchmarks.harness import serving
    from benchmarks.nonsense import check_reply, wild_request

    with serving() as server:
        if stage == "schema":
            result = schemathesis(server.address, seconds, seed)
            print(result.stdout)
            sys.exit(result.returncode)
        luck, end, answered, refused, failures = random.Random(seed), time.monotonic() + seconds, 0, 0, 0
        slowest = (0.0, "")
        while time.monotonic() < end:
            request = wild_request(luck)
            reply = server.api.post("approximate", json=request)
            answered, refused = answered + reply.is_success, refused + reply.is_client_error
            slowest = max(slowest, (reply.elapsed.total_seconds(), str(request)))
            try:
                check_reply(reply)
            except AssertionError as failure:
                failures += 1
                print("Failed:", traceback.extract_tb(failure.__traceback__)[-1].line, request, flush=True)
        print(f"{answered} answered, {refused} refused, {failures} failed. Slowest: {slowest[0]:.1f} s, {slowest[1]}")
    sys.exit(bool(failures))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--stage", choices=STAGES, help="default: each in turn")
    parser.add_argument("--seconds", type=int, default=180, help="for each stage; for schema, examples for each route")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    if arguments.stage:
        fuzz = fuzz_server if arguments.stage in ("schema", "requests") else fuzz_reader
        fuzz(arguments.stage, arguments.seconds, arguments.seed)
    else:
        command = [sys.executable, "-m", "benchmarks.fuzz", *sys.argv[1:], "--stage"]
        sys.exit(max(subprocess.run([*command, stage]).returncode for stage in STAGES))


if __name__ == "__main__":
    main()
