import base64
import shlex

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ledger.rules.masking import masked, masked_command, secrets_in

SECRET = "c0rrect/h0rse+battery"


@pytest.mark.parametrize("name", ["WANDB_API_KEY", "HF_TOKEN", "my_secret_2", "PGPASSWORD", "KEYRING"])
def test_the_value_of_a_variable_with_a_telling_name_is_masked(name):
    assert masked(f"using{SECRET}now", secrets_in({name: SECRET})) == "using***now"


@pytest.mark.parametrize("spelling", ["c0rrect%2Fh0rse%2Bbattery", base64.b64encode(SECRET.encode()).decode()])
def test_so_are_its_encoded_spellings(spelling):
    assert masked(f"sent {spelling}", secrets_in({"A_KEY": SECRET})) == "sent ***"


def test_a_password_inside_a_url_variable_is_masked_on_its_own_too():
    assert masked("tried hunter22", secrets_in({"DATABASE_URL": "postgres://me:hunter22@db/x"})) == "tried ***"


def test_a_short_value_is_masked_only_where_it_stands_alone():
    assert masked("pin 42, loss 0.42 at 1420", secrets_in({"PIN_SECRET": "42"})) == "pin ***, loss 0.42 at 1420"


@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        ("train --api-key abc --seed 1", "train --api-key '***' --seed 1"),
        ("train --hf_token=abc", "train '--hf_token=***'"),
        ("train --password 'two words'", "train --password '***'"),
        ("train --wandb-key 0123456789abcdef0123", "train --wandb-key '***'"),
        ("train db.password=abc", "train 'db.password=***'"),
        ("env MY_TOKEN_2=abc train", "env 'MY_TOKEN_2=***' train"),
        ("curl -u me:abc x", "curl -u 'me:***' x"),
        ("curl -H 'Authorization: Bearer abc' x", "curl -H 'Authorization: Bearer ***' x"),
        ("get https://me:p@ss@example.org/x", "get 'https://me:***@example.org/x'"),
        ("get https://example.org/?key=abc&n=1", "get 'https://example.org/?key=***&n=1'"),
        ("sh -c 'A_KEY=abc train --token xyz'", "sh -c 'A_KEY=*** train --token ***'"),
        ("train sk-" + "a1" * 12, "train '***'"),
    ],
)
def test_credentials_in_a_command(typed, kept):
    arguments = shlex.split(typed)
    assert masked_command(arguments, secrets_in({}, arguments)) == kept
    assert masked(kept) == kept  # the server masks it again


@pytest.mark.parametrize(
    "typed",
    [
        "train --max-tokens 512 --tokenizer gpt2 --pad_token x --metric-key accuracy",
        "train max_new_tokens=5 eos_token=2 --use-auth-token --seed 1",
        "docker run -u 1000:1000 image",
        "python -u train.py --url https://example.org:8080/a@b",
    ],
)
def test_settings_that_only_look_like_credentials_are_kept(typed):
    arguments = typed.split()
    assert masked_command(arguments, secrets_in({"HOME": "/home/me"}, arguments)) == typed


def test_a_private_key_and_a_dumped_configuration_are_masked_in_a_log():
    log = "-----BEGIN RSA PRIVATE KEY-----\nMIIE\n-----END RSA PRIVATE KEY-----\n{'api_key': 'abc', 'lr': 0.1}"
    assert masked(log) == "***\n{'api_key': '***', 'lr': 0.1}"


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.text("ab \n", max_size=20), st.text("XYZ$\\(", min_size=6, max_size=20), st.integers(0, 40))
def test_no_cut_leaves_a_part_of_a_secret(around, secret, start):
    assert set(masked(around + secret + around, secrets_in({"TOKEN": secret}), start=start)) <= set("ab \n*")
