"""Packing what a page seldom wants, and would be much of its size. templates/page/packing.js unpacks it."""

import gzip
from base64 import b64encode


def packed_text(text: str) -> str:
    return b64encode(gzip.compress(text.encode(), mtime=0)).decode()
