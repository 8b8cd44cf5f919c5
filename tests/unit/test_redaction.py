import base64
import json
import random
import re
import string
import sysconfig
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bench import redaction as benchmark
from stillroom import Engine, StillroomError

ALPHANUMERIC = string.ascii_letters + string.digits
MARKER = "[REDACTED by stillroom: "


def noise(length, alphabet=ALPHANUMERIC, seed=0):
    return "".join(random.Random(f"{length} {seed}").choices(alphabet, k=length))


def key_lines(seed=0):
    body = base64.b64encode(random.Random(seed).randbytes(206)).decode()
    edge = "-----{} RSA PRIVATE " + "KEY-----"
    return [edge.format("BEGIN"), *(body[at : at + 64] for at in range(0, len(body), 64)), edge.format("END")]


CARD = "45391488" + "03436467"
TOKENS = [
    *(prefix + noise(36) for prefix in ("ghp_", "ghs_", "glpat-", "npm_", "hf_", "sk-", "sk_live_", "whsec_", "hvs.")),
    *(prefix + noise(60) for prefix in ("sk-ant-api03-", "sk-proj-", "gsk_", "xai-", "pypi-AgE", "ya29.", "xoxb-12-")),
    f"github_pat_{noise(22)}_{noise(59)}",
    f"SG.{noise(22)}.{noise(43)}",
    f"eyJ{noise(17)}.eyJ{noise(30)}.{noise(43)}",
    "AKIA" + noise(16, string.ascii_uppercase + "234567"),
    "AIza" + noise(35),
    "dop_v1_" + noise(64, "0123456789abcdef"),
    CARD,
    "3782 822463 " + "10005",
    "5555-5555-" + "5555-4444",
]
PLACES = [
    "API_KEY={}",
    "export SERVICE_TOKEN='{}'",
    "STRIPE_KEY={}",
    "hmacKey: {}",
    'const API_KEY: &\'static str = "{}";',
    '{{"password": {{"S": "{}"}}}}',
    "SECRET_KEY_BASE={}",
    "  client_secret: {}",
    "aws_secret_access_key = {}",
    '{{"accessToken": "{}"}}',
    '{{"auth": "{}"}}',
    'secretKey := "{}"',
    'api_key: str = "{}"',
    "os.environ['API_KEY'] = '{}'",
    "//localhost/:_authToken={}",
    "deploy --token {} --fast",
    "deploy --api-key={}",
    "x-api-key: {}",
    '{{"name": "SERVICE_TOKEN", "value": "{}"}}',
    "GET /v1?access_token={}&page=2",
    "AccountName=shop;AccountKey={}==;Suffix=x",
    "-H 'Authorization: Bearer {}'",
    "authorization: Basic {}",
    "https://{}@example.com/shop.git",
    "redis://:{}@cache:6379",
    "<password>{}</password>",
    "curl -u admin:{} localhost",
    "mysql -u root -p{} shop",
    "GET /maps?key={}&q=1",
    "The API key for the build server is: {}",
    "INSERT INTO users (name, api_token, age) VALUES ('a, b', '{}', 3);",
]


@pytest.mark.parametrize("token", TOKENS, ids=lambda token: token[:7])
@pytest.mark.parametrize("frame", ["{}", "got {}, then\r\n", "{}\r", '"a\\n{}\\n"', "\x1b[32m{}\x1b[0m"])
def test_a_token_goes_and_its_surroundings_stay(engine, token, frame):
    before, after = frame.split("{}")
    redacted = engine.redact(frame.format(token))
    assert redacted.startswith(before + MARKER)
    assert redacted.endswith("]" + after)
    assert redacted.count(MARKER) == 1


@pytest.mark.parametrize("place", [*PLACES, "user,password,role\nbob,{},admin", "api_keys:\n  - {}"])
@pytest.mark.parametrize("value", [noise(40), noise(32, "0123456789abcdef")])
def test_a_value_in_a_credentials_place_goes(engine, place, value):
    redacted = engine.redact(place.format(value) + "\r\n")
    assert value[:6] not in redacted
    assert value[-6:] not in redacted
    assert redacted.startswith(place.format("\0").partition("\0")[0])
    assert redacted.endswith("\r\n")


@pytest.mark.parametrize(
    ("place", "value"),
    [
        ("DB_PASSWORD={}", "swordfish"),
        ("PGPASSWORD={} psql", "hunter2"),
        ("JWT_SECRET={}", "keyboard-cat"),
        ("DB_PASS={}", "p@ss#w0rd!"),
        ("DB_PASSWORD={}", "*Fo&Z=trm<bt"),
        ('{"password": "{}"}', "}Rlw)QoY"),
        ("- name: DB_PASSWORD\n  value: {}", "swordfish"),
        ("  password: {}", "swordfish"),
        ("password = {}", "hunter2"),
        ("  password: {}", "Swordfish"),
        ("login --password {}", "hunter2!"),
        ("login --password={}", "swordfish"),
        ('password: "{}"', 'a \\"quoted\\" one'),
        ("Server=db;Uid=sa;Pwd={};", "Sw0rdfish"),
        ("postgres://app:{}@db/shop", "p@ss:w0rd"),
    ],
)
def test_a_weak_password_goes_whole(engine, place, value):
    before, after = place.split("{}")
    redacted = engine.redact(before + value + after)
    assert redacted.startswith(before + MARKER)
    assert redacted.endswith("]" + after)


@pytest.mark.parametrize(
    "text",
    [
        "Authorization: Bearer ${API_KEY}",
        'headers = {"Authorization": f"Bearer {token}"}',
        "Authorization: Bearer <your-token>",
        "use a bearer authentication scheme",
        "API_KEY=$OPENAI_API_KEY",
        "API_KEY=your-api-key-here",
        "PASSWORD=********",
        "GITHUB_TOKEN=[secure]",
        "token: ${{ secrets.GITHUB_TOKEN }}",
        "password: '{{ vault_password }}'",
        'password = os.environ["DB_PASSWORD"]',
        "password = form.password1",
        "def login(password: str, token: Optional[str] = None):",
        "Password: hashedPassword,",
        "private_key: ed25519.Ed25519PrivateKey",
        "const token = jsTokens.matchToToken",
        '"password": "Enter your password"',
        '"js-tokens": "^4.0.0", "registry-auth-token": "^5.0.1-beta"',
        "--password PASSWORD   the password to use",
        "PASSWORD_FILE=/run/secrets/db",
        "PWD=/home/app2",
        'PATTERN = r"ghp_[A-Za-z0-9]{36}"',
        f'"nextPageToken": "{noise(40)}"',
        f"commit {noise(40, '0123456789abcdef')} sha256:{noise(64, '0123456789abcdef')}",
        "request 3f2b8c1e-9a4d-4e6f-8b7a-1c2d3e4f5a6b",
        f"start=1556789012345678901 id={CARD} userId: {CARD} 0.{CARD} {CARD}.5 9{CARD}",
        "-----BEGIN CERTIFICATE-----\n" + "\n".join(key_lines()[1:-1]) + "\n-----END CERTIFICATE-----",
        "sales@example.com, +44 20 7946 0958",
        "async def ensure_active(self, token: OAuth2Token | None = None) -> bool:",
        "exports.AuthenticationMD5Password = AuthenticationMD5Password;",
        "secret: Uint8Array",
        "password: String\nsecret: Buffer\n    key: Ed25519PrivateKey | Ed448PrivateKey",
        f"Fix the password form in {noise(40, '0123456789abcdef')}; token refreshed request_id={noise(24)}",
        f"Cache restored from key: lint-v6-X64-Linux-{noise(40, '0123456789abcdef')}",
        "| Token | Purpose |\n|---|---|\n| `toolErrorBg` | The box |",
        "self.password = password2",
        "    secret = utf8_truncate(secret, 72)\n    secret := sha256.Sum256(key)\n    token = reply2.data.getText();",
        "if (null === $token = $this->services->login($request)) {\n  password = ::BCrypt::Engine.hash(password)",
        "const cookie = `${formToken}|${formTokenHash}`;\nsign(PrivateKey signerKey, X500Name subject, isUTF8);",
        "type SecretAlgorithm = 'HS256' | 'A128CBC-HS256';",
        json.dumps({"password": "\u30d1\u30b9\u30ef\u30fc\u30c9"}),
        f'"fileKey": "{noise(22)}", "Sec-WebSocket-Key": "{noise(22)}=="',
        "Wildcards go last, as in `2001:db8:*:*:*:*:*:*`",
        'ask("Password: ") + "!"; url = "?token=" + token + "&page=2"',
        '{"password": "Passwort", "newPassword": "Neues Passwort", "forgotPassword": "Passwort vergessen?"}',
        f'"nextForwardToken": "f/{noise(56, string.digits)}/s", "token_id": "{noise(24)}"',
        'Error from server: secret "shop-db-creds" not found',
        "src/auth/token.py:12:def a1B2c3D4e5(x):",
        "secretKeyRef:\n  key: password\n- name: MODE\n  value: production",
    ],
)
def test_references_placeholders_hashes_and_code_stay(engine, text):
    assert engine.redact(text) == text


KEY_SHAPES = {
    "plain": "\n".join,
    "crlf": "\r\n".join,
    "one line": " ".join,
    "indented": lambda lines: "\n".join(f"    {line}" for line in lines),
    "numbered": lambda lines: "\n".join(f"{number:6}\t{line}" for number, line in enumerate(lines)),
    "grep": lambda lines: "\n".join(f"deploy/id-rsa:{number}:{line}" for number, line in enumerate(lines)),
    "diff": lambda lines: "\n".join(f"-{line}" for line in lines),
    "source": lambda lines: "\n".join(f'  "{line}\\n" +' for line in lines),
    "encrypted": lambda lines: "\n".join(lines).replace("-\n", "-\nProc-Type: 4,ENCRYPTED\nDEK-Info: DES,0F\n\n"),
    "json": lambda lines: json.dumps({"key": "\n".join(lines), "next": 1}),
    "json with escaped slashes": lambda lines: json.dumps("\n".join(lines)).replace("/", "\\/").replace("+", "\\u002B"),
    "json in json": lambda lines: json.dumps(json.dumps({"key": "\n".join(lines)})),
    "json array": lambda lines: json.dumps(lines, indent=2),
}


@pytest.mark.parametrize("shape", KEY_SHAPES)
@pytest.mark.parametrize("part", [slice(None), slice(3), slice(2, None)], ids=["whole", "head", "tail"])
def test_a_private_key_goes_in_any_shape(engine, shape, part):
    lines = key_lines()
    text = KEY_SHAPES[shape](lines[part])
    redacted = engine.redact(text + "\nthe next line")
    assert not [line for line in lines[1:-1] for at in range(len(line) - 6) if line[at : at + 6] in redacted]
    assert redacted.split("\n").index("the next line") == text.count("\n") + 1
    if shape.startswith("json"):
        json.loads(redacted.removesuffix("the next line"))


@given(st.sampled_from(TOKENS), st.sets(st.integers(0, 16), min_size=1, max_size=3))
def test_colour_codes_do_not_hide_a_token(engine, token, cuts):
    for cut in sorted(cuts, reverse=True):
        token = f"{token[:cut]}\x1b[01;31m\x1b[K{token[cut:]}"
    redacted = engine.redact(f"\x1b[1mfound\x1b[0m {token} here")
    assert redacted.replace("\x1b[01;31m\x1b[K", "").startswith(f"\x1b[1mfound\x1b[0m {MARKER}")
    assert redacted.replace("\x1b[01;31m\x1b[K", "").endswith("] here")


NAMES = ["password", "token", "api_key", "Authorization", "card", "id"]
FRAGMENTS = [*TOKENS, *NAMES, *key_lines(), "Bearer ", "db://a:", "a@b.io", noise(24), "hunter2", *"=:'\"\\\n ,@é"]
texts = st.lists(st.sampled_from(FRAGMENTS), max_size=8).map("".join)
documents = st.recursive(
    texts | st.sampled_from([int(CARD), -int(CARD), 12345678, 10**20, 1234567.5, 1e300, None, True]),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from(NAMES) | texts, inner, max_size=4),
    max_leaves=12,
)


@pytest.fixture
def with_pii(engine_with):
    return engine_with("extends: [pii]")


@given(st.lists(documents, max_size=4), st.sampled_from([None, 2]))
def test_redacted_json_parses(with_pii, document, indent):
    assert len(json.loads(with_pii.redact(json.dumps(document, indent=indent)))) == len(document)


def test_a_json_number_becomes_a_string(engine):
    redacted = json.loads(engine.redact(json.dumps({"card": int(CARD), "note": f"a, {CARD}, b", "password": 12345678})))
    assert redacted["card"] == MARKER + "payment-card]"
    assert redacted["note"] == f"a, {redacted['card']}, b"
    assert redacted["password"] == MARKER + "password]"


@given(texts)
def test_redaction_is_idempotent_and_keeps_line_numbers(with_pii, text):
    redacted = with_pii.redact(text)
    assert with_pii.redact(redacted) == redacted
    assert redacted.count("\n") == text.count("\n")


def test_a_pattern_that_fits_the_marker_leaves_it_alone(engine_with):
    engine = engine_with("redactions: [{id: shout, match: '[A-Z]{8}'}]")
    assert engine.redact("a ABCDEFGH b") == f"a {MARKER}shout] b"


@pytest.mark.parametrize(("anchored", "found"), [("true", False), ("false", True)])
def test_an_anchored_pattern_starts_at_its_keyword(engine_with, anchored, found):
    engine = engine_with(f"redactions: [{{id: badge, match: '[0-9]+-acme', keywords: acme, anchored: {anchored}}}]")
    assert (MARKER in engine.redact("badge 123-acme")) == found


def test_the_pii_pack_adds_to_the_default_policy(with_pii, default_policy):
    assert with_pii.redact("sales@example.com, +44 20 7946 0958") == f"{MARKER}email], {MARKER}phone]"
    assert with_pii.policy.entries("rules") == default_policy.entries("rules")


def test_the_switch_and_the_allowlist():
    text = f"{TOKENS[0]} {CARD}"
    assert Engine.load(settings={"redact": {"enabled": False}}).distill(text).text == text
    assert Engine.load(settings={"redact": {"allow": "^4539"}}).distill(text).text == f"{MARKER}github-token] {CARD}"


@pytest.mark.parametrize(
    "unit",
    [
        "password=",
        "token: a",
        "token,a\n",
        "token|",
        "tokens:\n ",
        "@",
        "4",
        "eyJ.eyJ",
        "curl -u ",
        'api_key="',
        key_lines()[0],
        "sk-",
    ],
)
def test_a_long_run_of_near_misses_is_not_withheld(engine, unit):
    assert engine.distill(unit * (30_000 // len(unit))).error is None


def stored_bytes(engine, folder):
    rows = engine.store.database.read("SELECT ref FROM originals", ())
    files = b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())
    return files + "".join(engine.original(ref) for (ref,) in rows).encode()  # the files hold them compressed


@given(st.sampled_from(TOKENS) | st.sampled_from(PLACES), st.integers(0, 99), st.integers(0, 400), st.integers(0, 1))
def test_no_secret_reaches_a_result_the_store_a_statistic_or_a_log(engine, tmp_path, caplog, form, seed, size, code):
    caplog.set_level("DEBUG")
    value = form if form in TOKENS else noise(40, seed=seed)
    line = form if form in TOKENS else form.format(value)
    lines = [f"step {number} of the nightly export is done" for number in range(size)]
    lines.insert(seed % (size + 1), f"error: {line}")
    result = engine.distill(
        "\n".join(lines), tool="exec", args={"command": f"./export {line}"}, exit_code=code, intent=line, session="s"
    )
    seen = [result.text, repr(result), engine.call_tool("distill_status", {}, "s"), caplog.text]
    seen += [repr(engine.store.statistics.by("rule")), stored_bytes(engine, tmp_path / "state").decode("latin-1")]
    if result.ref:
        seen += [engine.recall(result.ref, session="s", **how) for how in ({}, {"grep": "error"}, {"query": "error"})]
        assert MARKER in engine.original(result.ref)
    assert value[-12:] not in "\n".join(seen)


def test_failed_redaction_withholds(engine_with, tmp_path, caplog):
    engine = engine_with("""
        settings: {evaluator: {timeout_ms: 20}}
        redactions: [{id: slow, match: '(a|aa)+(a|aa)+\\1b'}]
    """)
    result = engine.distill(f"{TOKENS[0]} {'a' * 5000} ab\n" * 9, tool="exec", exit_code=3)
    assert "withheld" in result.text
    assert "exit code 3" in result.text
    assert "redaction failed" in result.error
    assert result.ref is None
    assert TOKENS[0] not in result.text + caplog.text + stored_bytes(engine, tmp_path / "state").decode("latin-1")
    with pytest.raises(StillroomError, match="redaction ran out of time"):
        engine.redact(f"{'a' * 5000} ab")


def test_a_redacted_file_cannot_be_written_back(engine):
    config = f"port: 80\napi_key: {noise(32)}\n"
    shown = engine.distill(config, tool="read", args={"path": "app.yaml"}).text
    assert MARKER in engine.check_write({"path": "app.yaml", "content": shown.replace("80", "81")})
    assert engine.check_write(config) is None
    assert engine.check_write("api_key: [REDACTED]") is None


def test_the_store_is_private(engine, tmp_path):
    assert engine.distill("a line of output\n" * 2000).ref
    state = tmp_path / "state"
    assert {path.stat().st_mode & 0o077 for path in [state, *state.iterdir()]} == {0}


@pytest.mark.parametrize(
    "args",
    [
        {"user": "bob", "password": "Xk9(mP2qL7vz"},
        {"env": [{"name": "DB_PASSWORD", "value": "Xk9mP2qL7vz"}]},
        {"command": ["mysql", "-u", "root", "-pXk9mP2qL7vz"], "retries": 3, "when": None},
        {"headers": {"Authorization": "Bearer Xk9Xk9Xk9mP2qL7vz"}, 1: ("a", "b")},
        {"password": 'a"Xk9\\mP2qL7vz'},
        {"path": ".env", "content": "DB_PASSWORD=Xk9(mP2qL7vz\nA=1\n"},
    ],
)
def test_data_is_redacted_as_the_structure_that_it_is(engine, args):
    redacted = engine.context.redact.data(args)
    assert list(redacted) == list(args)
    assert "mP2qL7vz" not in repr(redacted)


def test_a_secret_goes_wherever_else_it_stands(engine):
    value = noise(32)
    assert value not in engine.redact(f"+ test -z {value}\n+ API_KEY={value}\nrefused: {value}.")


def test_the_kind_in_a_marker_announces_nothing(engine):
    text = f"{MARKER}password] {noise(24)}\npassword: {MARKER}password] {noise(24)}"
    assert engine.redact(text) == text


def test_the_digest_follows_the_redaction_policy_alone(engine, engine_with):
    digest = engine.context.redact.digest
    assert engine_with("settings: {distill: {enabled: false}}").context.redact.digest == digest
    assert engine_with("settings: {redact: {allow: x}}").context.redact.digest != digest
    assert engine_with("redactions: [{id: acme, match: acme}]").context.redact.digest != digest


@given(documents)
def test_data_keeps_its_shape(engine, document):
    redacted = engine.context.redact.data([document, {"port": 5432, "password": 12345678}])
    assert redacted[1] == {"port": 5432, "password": MARKER + "password]"}
    assert isinstance(redacted[0], type(document) | str)


def test_a_sample_of_the_benchmark_is_caught(engine):
    names = benchmark.PASSWORD_NAMES + benchmark.TOKEN_NAMES
    cases = list(benchmark.secrets(benchmark.LINES, benchmark.FRAMES, names, every=40))
    assert len(list(benchmark.missed(engine, cases))) < len(cases) / 100


def test_most_of_what_tools_print_is_caught(engine):
    cases = list(benchmark.printed("printed.txt", each=1))
    assert len(list(benchmark.missed(engine, cases))) < len(cases) / 10


@pytest.mark.parametrize("package", ["email", "http", "sqlite3", "logging"])
def test_the_standard_library_stays_as_it_is(engine, package):
    assert not any(benchmark.changed_lines(engine, Path(sysconfig.get_path("stdlib"), package)))


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be"])
def test_utf16_that_a_host_read_as_utf8_hides_no_secret(engine, encoding):
    shown = engine.redact("DB_PASSWORD=Vq7mK2xLp9Tz\r\nA=1\r\n".encode(encoding).decode(errors="replace"))
    assert shown.replace("\0", "").endswith(f"DB_PASSWORD={MARKER}password]\r\nA=1\r\n")


def test_variables_apart_by_zeros_are_read_one_by_one(engine):
    assert engine.redact("A=1\0DB_PASSWORD=swordfish\0B=2\0") == f"A=1\0DB_PASSWORD={MARKER}password]\0B=2\0"


@pytest.mark.parametrize("text", ['{"doorCode": "4711"}', "DOOR_CODE=4711", "- name: door-code\n  value: 4711"])
def test_an_entry_can_name_its_secrets(engine_with, text):
    engine = engine_with("redactions: [{id: door, name: '(?i)door_code$', allow_in: {field: '^0'}}]")
    assert engine.redact(text) == text.replace("4711", MARKER + "door]")
    assert engine.redact("doorCode: 0000") == "doorCode: 0000"


def test_an_entry_needs_a_pattern_or_a_name(engine_with):
    with pytest.raises(StillroomError, match="match"):
        engine_with("redactions: [{id: door, allow: x}]")


def test_a_built_in_entry_can_be_disabled_or_given_a_pattern(engine_with):
    text = "password: Vq7mK2xLp9Tz secret/4711"
    assert engine_with("disable: [password]").redact(text) == text
    assert (
        engine_with("override: [{id: password, match: 'secret/(?P<secret>4711)'}]")
        .redact(text)
        .startswith(text[:-4] + MARKER)
    )


def test_a_word_that_was_defined_is_a_variable_and_any_other_a_password(engine):
    code = "candidate = input()\npassword = candidate\n"
    assert engine.redact(code) == code
    assert "swordfish" not in engine.redact("[client]\nuser = app\npassword = swordfish\n")


AROUND_LONG_SECRETS = [
    ("Authorization: Bearer ", " was sent"),
    ('password = "', '"'),
    ('{"body": "{\\"token\\": \\"', '\\"}"}'),
    ('token = "', "…"),
    ('mapsKey = "', '"'),
    ("<password>", "</password>"),
    ('{"value": "', '", "name": "DB_PASSWORD"}'),
    ("x: ${DB_PASSWORD:-", "}"),
    ("password:\n  ", ""),
    ("secrets:\n  admin: ", ""),
    ("The generated token for bob: ", " is new"),
    ("新的token是 ", " です"),
    ("| user | token |\n|--|--|\n| a | ", " |"),
    ("Cookie: theme=dark; sid=", "; lang=en"),
    ("index-url = https://aws:", "@example.org/simple"),
    ("app:", "@tcp(db)/shop"),
    ("GET /maps?key=", "&q=1"),
    ("CREATE USER app IDENTIFIED BY '", "';"),
    ("PASS=", " ./deploy.sh"),
    ("db:5432:shop:app:", ""),
    ("machine example.org login ci password ", ""),
]


@pytest.mark.parametrize("length", [300, 9000, 40_000])
@pytest.mark.parametrize(("before", "after"), AROUND_LONG_SECRETS)
def test_a_secret_of_any_length_is_redacted_to_its_end(engine, before, after, length):
    value = noise(24) + noise(length, ALPHANUMERIC + "-_") + "xXxx" + noise(20)
    redacted = engine.redact(f"{before}{value}{after}\n")
    assert re.fullmatch(re.escape(before + MARKER) + r"[\w-]+\]" + re.escape(after) + "\n", redacted)


def test_a_prefixed_key_of_any_length_is_redacted_to_its_end(engine):
    value = noise(40_000)
    redacted = engine.redact(f"the key sk-ant-api03-{value} was sent\n")
    assert value[-20:] not in redacted
    assert redacted.endswith("] was sent\n")


def numbered(text):
    return "".join(f"{number:6}\t{line}" for number, line in enumerate(text.splitlines(keepends=True), 1))


@pytest.mark.parametrize("wrapped", [str, json.dumps, numbered, lambda text: text.replace("\n", "\r\n")])
def test_a_secret_column_of_a_postgresql_dump_is_redacted(engine, wrapped):
    def dump(first, second):
        users = f"1\tann\t{first}\tC:\\\\temp\n2\tbob\t\\N\tHi\\n\n3\tHi\\n\\nBye\t{second}\told\n"
        orders = f"1\t{noise(24, seed=3)}\tpaid\n"
        return wrapped(
            f"COPY public.users (id, name, api_token, state) FROM stdin;\n{users}\\.\n\n"
            f"COPY public.orders (id, code, state) FROM stdin;\n{orders}\\.\n"
        )

    assert engine.redact(dump(noise(24), noise(24, seed=1))) == dump(*[f"{MARKER}credential]"] * 2)


def test_a_long_argument_is_redacted_by_its_name_unless_it_is_a_document(engine):
    document = "The token is kept in a vault. " * 400
    redacted = engine.context.redact.data({"api_key": noise(9000), "secret": document})
    assert redacted == {"api_key": f"{MARKER}password]", "secret": document}
    assert engine.redact(text := json.dumps({"secret": document.upper()})) == text


@pytest.mark.parametrize(
    "place",
    [
        '{"value":"eu-west-1","name":"REGION"}\n{"value":"@","name":"DB_PASSWORD"}',
        '{"value": "@", name: DB_PASSWORD}',
        "Cookie: theme=dark " + "a " * 150 + "Set-Cookie: sid=@ " + "b " * 150,
        "PASS=@,X=" + "y" * 200 + ",HOST=db.example.org",
        "The generated token for bob: " + noise(202) + "==--" + noise(14) + "==--@==",
        "INSERT INTO u (api_token, a, b) VALUES ('@', 'O\\'Brien', 'D\\'Arcy');",
        json.dumps({"head": "COPY users (id, api_token) FROM stdin;\n1\t@"}),
        "COPY users (id, api_token, age) FROM stdin;\n1\t\\N\t3\n2\t@",
    ],
    ids=range(8),
)
def test_what_stands_around_a_secret_does_not_hide_it(engine, place):
    assert noise(24) not in engine.redact(place.replace("@", noise(24)))


@pytest.mark.parametrize("place", ['<img alt="Login page" src="{}">', 'const passwordIcon = "{}";'])
def test_an_embedded_image_is_no_secret(engine, place):
    text = place.format(f"data:image/png;base64,{noise(20_000)}")
    assert engine.redact(text) == text


def test_a_very_long_word_near_a_name_is_judged_by_its_start(engine):
    assert engine.redact(f"Screenshot after login: {noise(1_000_000)}\ndone").endswith("\ndone")


@pytest.mark.parametrize("before", ["é" * 70_000, "✓ 通过 😀\n" * 9000])
def test_a_secret_is_found_after_any_number_of_wide_characters(engine, before):
    value = noise(24)
    redacted = engine.redact(f"{before}\n密码：{value}\n“API key”: x\nsecret key = {value[::-1]}\n")
    assert redacted.startswith(before)
    assert value not in redacted
    assert value[::-1] not in redacted
