"""Builds tags and containers byte by byte, from their specifications, for tag_fixtures.py."""

# mutagen has no annotations.
# mypy: allow-untyped-calls

import re
import struct
import zlib
from collections.abc import Callable

from mutagen.ogg import OggPage


def syncsafe(value: int, width: int = 4) -> bytes:
    return bytes(value >> 7 * place & 127 for place in reversed(range(width)))


def unsync(data: bytes) -> bytes:
    return re.sub(rb"\xff(?=[\x00\xe0-\xff]|\Z)", b"\xff\0", data)


def frame(version: int, name: bytes, body: bytes, flags: int = 0) -> bytes:
    if version == 2:
        return name + len(body).to_bytes(3, "big") + body
    size = syncsafe(len(body)) if version == 4 else struct.pack(">I", len(body))
    return name + size + struct.pack(">H", flags) + body


def id3(version: int, body: bytes, flags: int = 0) -> bytes:
    header = bytes([version, 0, flags]) + syncsafe(len(body))
    return b"ID3" + header + body + (b"3DI" + header if flags & 0x10 else b"")


def with_crc(version: int, frames: bytes, padding: int) -> bytes:
    """The body of a tag whose extended header has a checksum."""
    padded = frames + bytes(padding)
    if version == 3:
        return struct.pack(">IHII", 10, 0x8000, padding, zlib.crc32(frames)) + padded
    return syncsafe(12) + b"\1\x20\5" + syncsafe(zlib.crc32(padded), 5) + padded


def ape(items: dict[bytes, bytes]) -> bytes:
    body = b""
    for name, value in items.items():
        is_binary = name.startswith(b"Cover Art")
        body += struct.pack("<II", len(value), 2 * is_binary) + name + b"\0" + value
    edge = b"APETAGEX" + struct.pack("<III", 2000, len(body) + 32, len(items))
    return edge + b"\0\0\0\xa0" + bytes(8) + body + edge + b"\0\0\0\x80" + bytes(8)


def comments(vendor: bytes, fields: list[bytes]) -> bytes:
    strings = [struct.pack("<I", len(it)) + it for it in [vendor, *fields]]
    return strings[0] + struct.pack("<I", len(fields)) + b"".join(strings[1:])


def flac(clean: bytes, blocks: list[tuple[int, bytes]]) -> bytes:
    """The stream info and audio of `clean`, with other blocks between them."""
    blocks = [(0, clean[8:42]), *blocks]
    kinds = [kind for kind, _ in blocks[:-1]] + [blocks[-1][0] | 0x80]
    packed = [
        bytes([kind]) + len(body).to_bytes(3, "big") + body
        for kind, (_, body) in zip(kinds, blocks, strict=True)
    ]
    return b"fLaC" + b"".join(packed) + clean[clean.index(b"\xff\xf8", 42) :]


def ogg(clean: list[OggPage], comment: bytes, page_count: int) -> bytes:
    """`clean` with another comment packet, which is spread evenly over pages with any codebooks after it."""
    packets = [comment, *clean[1].packets[1:]]
    segments = [packet[at : at + 255] for packet in packets for at in range(0, len(packet) + 1, 255)]
    pages = [clean[0]]
    for index in range(page_count):
        start, end = (len(segments) * it // page_count for it in (index, index + 1))
        page = OggPage()
        page.serial, page.packets = clean[0].serial, [b""]
        for segment in segments[start:end]:
            page.packets[-1] += segment
            page.packets += [b""] * (len(segment) < 255)
        page.position = 0 if len(page.packets) > 1 else -1
        page.continued = start > 0 and len(segments[start - 1]) == 255
        page.complete = len(segments[end - 1]) < 255
        page.packets = page.packets[:-1] if page.complete else page.packets
        pages.append(page)
    pages += clean[2:]
    for number, page in enumerate(pages):
        page.sequence = number
    return b"".join(page.write() for page in pages)


def chunk(order: str, name: bytes, body: bytes) -> bytes:
    return name + struct.pack(order + "I", len(body)) + body + bytes(len(body) % 2)


def atom(name: bytes, *parts: bytes) -> bytes:
    return struct.pack(">I", 8 + sum(map(len, parts))) + name + b"".join(parts)


def data(value: bytes, kind: int = 1) -> bytes:
    return atom(b"data", struct.pack(">II", kind, 0), value)


def freeform(name: bytes, value: bytes, namespace: bytes = b"com.apple.iTunes") -> bytes:
    return atom(b"----", atom(b"mean", bytes(4), namespace), atom(b"name", bytes(4), name), data(value))


def map_atoms(content: bytes, change: Callable[[bytes, bytes], bytes]) -> bytes:
    """Rebuilds a list of atoms, with `change` applied to the name and body of each leaf."""
    out = b""
    while content:
        size, name = struct.unpack(">I4s", content[:8])
        body, content = content[8:size], content[size:]
        is_parent = name in (b"moov", b"trak", b"mdia", b"minf", b"stbl")
        out += atom(name, map_atoms(body, change)) if is_parent else change(name, body)
    return out


def mp4(clean: bytes, udta: bytes, wide: bool = False) -> bytes:
    """`clean`, which has one chunk of audio, with other user data."""

    def build(offset: int) -> bytes:
        def change(name: bytes, body: bytes) -> bytes:
            if name == b"stco":
                return atom(b"co64" if wide else name, body[:8], offset.to_bytes(8 if wide else 4, "big"))
            return udta if name == b"udta" else atom(name, body)

        return map_atoms(clean, change)

    return build(build(0).index(b"mdat") + 4)


def fragmented_mp4(clean: bytes, udta: bytes, index_first: bool = False) -> bytes:
    """`clean`, which is fragmented, with other user data and its offsets found by searching for the atoms."""
    content = bytearray(map_atoms(clean, lambda name, body: udta if name == b"udta" else atom(name, body)))

    def places(name: bytes) -> list[int]:
        return [found.start() - 4 for found in re.finditer(name, content)]

    fragments = places(b"moof")
    for header, fragment in zip(places(b"tfhd"), fragments, strict=True):
        if content[header + 11] & 1:
            content[header + 16 : header + 24] = fragment.to_bytes(8, "big")
    for table in places(b"tfra"):
        for index, fragment in enumerate(fragments):
            at = table + 32 + 19 * index
            content[at : at + 8] = fragment.to_bytes(8, "big")
    if index_first:
        [moov], [sidx] = places(b"moov"), places(b"sidx")
        content[sidx + 28 : sidx + 36] = (sidx - moov).to_bytes(8, "big")
        content[moov : fragments[0]] = content[sidx : fragments[0]] + content[moov:sidx]
    return bytes(content)
