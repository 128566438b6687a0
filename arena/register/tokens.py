"""Tokens, the passwords with which people sign in. Only their hashes are kept."""

import hashlib
import secrets


def new_token() -> str:
    return f"arena_{secrets.token_hex(20)}"


def hash_of(token: str) -> str:
    """A token is long and random, so a fast hash is enough."""
    return hashlib.sha256(token.strip().encode(errors="replace")).hexdigest()
