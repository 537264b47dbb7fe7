"""The secrets here are made up, and assembled so that no scanner takes this file for a leak."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from moorline.base.redact import MARK, mask_for, redact

RANDOM = "Zq8vR2mK" + "9xT4wB7n"
# Each has § where the secret stands. In these, only a random value can be told from other text.
NEAR = [
    'conn = psycopg2.connect(host="db", user="app", password=decode("§"))',
    'var credential = new NetworkCredential("svc", "§");',
    'requests.get(url, auth=("admin", "§"))',
    'if "§" == api_key:',
    'val token = if (debug) "§" else fetch()',
    '<add value="§" key="SmtpPassword" />',
    "- value: §\n  name: DB_PASSWORD",
    'headers.set("X-Api-Key", "§")',
    "machine example.com login ci password §",
    "proxy_set_header X-Auth-Token §;",
    '(def api-key "§")',
    "The staging token § expires in May.",
    'STRIPE_KEY = "§"',
    "APP_KEY=§",
    "https://example.com/hook?token=§&x=1",
    'let secret: &\'static [u8] = b"§";',
    'jwt.sign(payload, "§") // the secret',
    'login("ci", "§")  # password: §',
    "npm config set //registry.example/:_authToken §",
]
# In these a password that a person chose goes too.
GIVEN = [
    'SECRET_KEY = os.environ.get("SECRET_KEY", "§")',
    'db = connect(os.getenv("DB_PASSWORD", "§"))',
    'password = os.getenv("PW") or "§"',
    'const secret = process.env.JWT_SECRET || "§";',
    "sign(user, process.env.JWT_SECRET ?? '§')",
    'val password = System.getenv("PW") ?: "§"',
    'let password = env::var("PW").unwrap_or_else(|_| "§".into());',
    'ENV.fetch("DB_PASSWORD", "§")',
    "'password' => env('DB_PASSWORD', '§'),",
    'password: str = Field(default="§")',
    'password: str | None = "§"',
    'password: Optional[str] = "§"',
    "private readonly apiKey?: string = '§';",
    'const PASSWORD: &\'static str = "§";',
    'char password[] = "§";',
    'var jwtSecret = []byte("§")',
    'let password = String::from("§");',
    'password = SecretStr("§")',
    'const password =\n  "§";',
    'PASSWORD = \\\n    "§"',
    'DB_PASSWORD_PROD = "§"',
    'password2 = "§"',
    "SECRET_KEY_BASE=§",
    "DB_PSWD=§",
    "secret_key_base: §",
    "spring.datasource.password=§",
    "POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-§}",
    "DB_PASSWORD ?= §",
    "password: >-\n  §",
    "env:\n- name: DB_PASSWORD\n  value: §",
    '{"name": "DB_PASSWORD", "value": "§"}',
    '<property name="password" value="§"/>',
    'variable "db_password" {\n  type    = string\n  default = "§"\n}',
    'ds.setPassword("§");',
    'builder.password("§").build()',
    'props.put("db.password", "§");',
    "define('DB_PASSWORD', '§');",
    'if password == "§":',
    "ENV DB_PASSWORD §",
    "login --password § --user ci",
    "curl -u admin:§ https://example.com",
    "mysql -u root -p§ shop",
    "CREATE USER app WITH PASSWORD '§';",
    "CREATE USER app IDENTIFIED BY '§';",
    "root:§@tcp(db:3306)/shop",
    "Server=db;User Id=sa;Password=§;",
    '"{\\"password\\": \\"§\\"}"',
    "The staging password is §.",
    "The password: § opens staging.",
]
ORDINARY = [
    "The token: sha256-hashed before storing.",
    "The password: argon2id, with a salt for each user.",
    "Each API key: 32-byte value, base64-encoded.",
    "The secret is base64-encoded, and the token is HS256-signed.",
    "The password is rotated every 90 days; see auth/v2/rotate.py.",
    "Token refresh was fixed in 9f2c1ab4e07d5c3b8a6f1e2d4c5b6a7980123456.",
    "Passwords use PBKDF2WithHmacSHA256 via hashPasswordV2.",
    "The secret: OAuth2-compatible clients send it in a header.",
    "Tests pass: 120/120 on CI.",
    'PASSWORD_FIELD = "password"',
    'PASSWORD = "password"',
    'TOKEN_URL = "https://example.com/oauth2/token"',
    'SECRET_NAME = "prod/db-1"',
    'password_help_text = "At least 12 characters."',
    '"password": "Enter your password"',
    '"confirmPassword": "Password"',
    'fields = ["username", "password", "password2"]',
    'password = getpass("Password: ")',
    'secret = client.get_secret("db-prod-1")',
    'password = os.getenv("DB_PASSWORD", "")',
    'password = form.get("password") or fallback',
    'API_KEY="$(pass show openai)"',
    "api_key: ${{ secrets.API_KEY }}",
    "password = newPassword1",
    'rpassword = "7.0"',
    'prompt("New password: ").expect("no input")',
    "- name: DB_PASSWORD\n  valueFrom:\n    secretKeyRef:\n      name: db-1\n      key: password",
    'def load() -> PrivateKey:\n    """Returns a copy."""',
    'cache_key = "3f2a9c1be07d45c3b8a61f2d4c5b6a79"',
    f'public_key = "{RANDOM}"',
    '"integrity": "sha512-' + RANDOM * 5 + '=="',
    "max_tokens=4096, tokenizer='cl100k_base'",
]


@pytest.mark.parametrize(
    ("spelling", "secret"),
    [(spelling, RANDOM) for spelling in NEAR + GIVEN] + [(spelling, "hunter2024") for spelling in GIVEN],
)
def test_the_secret_goes_and_the_rest_stays(spelling, secret):
    assert redact(spelling.replace("§", secret)) == spelling.replace("§", MARK)


@pytest.mark.parametrize("text", ORDINARY)
def test_ordinary_text_stays(text):
    assert redact(text) == text


def test_an_environment_files_value_runs_to_the_end_of_its_line():
    assert redact("DB_PASSWORD=p4ss&w;ord(1)x\nA=1") == f"DB_PASSWORD={MARK}\nA=1"


def test_an_unknown_providers_token_is_known_by_its_prefix_and_length():
    assert redact(f"use acme_live_{RANDOM}{RANDOM[::-1]} for price_{RANDOM}") == f"use {MARK} for price_{RANDOM}"


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from([*NEAR, *GIVEN, *ORDINARY, "\n", " ", '"']), max_size=6))
def test_redacting_twice_changes_nothing_and_lines_can_be_kept(pieces):
    text = "".join(pieces).replace("§", RANDOM)
    assert redact(redact(text)) == redact(text)
    assert redact(text, keep_lines=True).count("\n") == text.count("\n")


@pytest.mark.parametrize(
    ("source", "as_first_released"),
    [
        ('password = "one"; ds.setPassword("§")', 'password = "[REDACTED]"; ds.setPassword("§")'),
        ('password = "§"; ds.setPassword("§")', 'password = "[REDACTED]"; ds.setPassword("§")'),
        ("# The token: sha256-hashed before storing.", "The token: [REDACTED] before storing."),
        ('"password": "Enter your password"', '"password": "[REDACTED]"'),
        ("DB_PASSWORD=p4ssword&tail", "DB_PASSWORD=[REDACTED]&tail"),
    ],
)
def test_a_quote_redacted_by_earlier_rules_is_still_found(source, as_first_released):
    quote, text = mask_for(as_first_released.replace("§", RANDOM), source.replace("§", RANDOM))
    assert quote in text


@pytest.mark.parametrize("now", ['password = ""', 'password = "${PW}"', "password = supplied"])
def test_a_redacted_quote_is_not_found_where_the_secret_has_gone(now):
    quote, text = mask_for(f'password = "{MARK}"', now)
    assert quote not in text
