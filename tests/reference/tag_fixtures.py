"""Writes the fixtures of tonica-tags: each file before tagging, and as it must be after writing F#m.

Both are built from scratch. mutagen must find the key in the second, and ffmpeg the same sound in both.
TagLib, mutagen and ffprobe must show of the second all that they show of the first.
Run from the repository root: python tests/reference/tag_fixtures.py
"""

# mutagen has no annotations.
# mypy: allow-untyped-calls

import io
import struct
import subprocess
import tempfile
from functools import cache
from pathlib import Path

import mutagen
import tag_bytes as tb
import tag_readers
from mutagen.ogg import OggPage
from tag_bytes import atom, chunk, frame, freeform, id3

OUT = Path("crates/tonica-tags/tests/fixtures")
KEY = b"F#m"
BLOB = bytes(range(0, 256, 3)) + b"\xff\0\xff\xfb TKEY \xff" * 5
# Too long for a key: it stands for the encoded data that a program may keep under the name KEY.
FOREIGN = b"eyJrZXkiOiI4QSIsInNvdXJjZSI6InRlc3QifQ=="
ID3V1 = b"TAG" + b"Tone".ljust(125, b"\0")
# Latin-1, padded with spaces and with zeros, with the track 7 and the genre 8, Jazz.
FULL_ID3V1 = struct.pack(
    "3s30s30s30s4s29sBB", b"TAG", b"Nocturne".ljust(30), b"Tr\xedo", b"Live", b"1999", b"Encore", 7, 8
)
FFMPEG = ["ffmpeg", "-nostdin", "-v", "error"]


@cache
def tone(extension: str, options: str = "") -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"tone.{extension}")
        seconds = 0.01 if extension in ("wav", "aiff", "flac") else 0.2
        source = f"-f lavfi -i sine=440:r=8000:d={seconds} -fflags +bitexact -flags +bitexact"
        subprocess.run([*FFMPEG, *source.split(), *options.split(), path], check=True)
        return path.read_bytes()


def dj_frames(version: int) -> bytes:
    bodies = [
        (b"TIT2", b"\1" + "Tône\0".encode("utf-16")),
        (b"GEOB", b"\0application/octet-stream\0\0Serato Markers2\0" + BLOB),
        (b"PRIV", b"TRAKTOR4\0" + BLOB),
        (b"POPM", b"dj\0\x64\0\0\0\1"),
        (b"APIC", b"\0image/png\0\3\0" + BLOB),
        (b"COMM", b"\0\0\0\0\0one"),
        (b"COMM", b"\0\0\0\0\0the same again"),
        (b"TXXX", b"\0EnergyLevel\x006"),
        (b"TBPM", b"\x09no such encoding"),
        (b"XYZ1", b"unknown"),
    ]
    return b"".join(frame(version, name, body) for name, body in bodies)


def tkey(text: bytes, version: int = 3) -> bytes:
    return frame(version, b"TKEY", b"\0" + text)


def texts(version: int, **bodies: bytes) -> bytes:
    """Frames of Latin-1 text, in the order given."""
    return b"".join(frame(version, name.encode(), b"\0" + body) for name, body in bodies.items())


def utf16_frame(version: int, name: bytes, *strings: str) -> bytes:
    return frame(version, name, b"\1" + b"\0\0".join(it.encode("utf-16") for it in strings))


def mp3_files(done: bool) -> dict[str, bytes]:
    def key(old: bytes) -> bytes:
        return KEY if done else old

    def utf16(old: str, order: str) -> bytes:
        return ("\ufeff" + key(old.encode()).decode() + "\0").encode(f"utf-16-{order}")

    audio = tone("mp3", "-b:a 16k -id3v2_version 0 -write_xing 0")
    added, added4, new = tkey(KEY) * done, tkey(KEY, 4) * done, id3(3, tkey(KEY)) * done
    # Every frame has the same bit rate, so the rate can be left out of the headers.
    free_format = audio.replace(audio[:3], audio[:2] + bytes([audio[2] & 0x0F]))
    serato = id3(3, dj_frames(3) + tkey(key(b"A#m +50")))
    wide = b"\1" + utf16("C♯m", "le")
    others = [
        frame(3, b"TXXX", b"\0initialkey\0" + key(b"04B")),
        frame(3, b"TXXX", b"\1" + "KEY\0".encode("utf-16") + utf16("Am", "le")),
        frame(3, b"TXXX", b"\0Initial Key\x0011A"),
    ]
    lyrics = b"LYRICSBEGININD0000200000021LYRICS200"
    v22 = frame(2, b"TT2", b"\0Tone") + frame(2, b"PIC", b"\0PNG\3\0" + BLOB)
    tags = {
        "bare": new,
        "serato": serato,
        "padded": id3(3, added + dj_frames(3) + bytes(64)),
        "v22": id3(2, frame(2, b"TKE", b"\0" + KEY) * done + v22),
        "v22-unsync": id3(2, tb.unsync(v22 + frame(2, b"TKE", wide)), 0x80),
        "v23-unsync": id3(3, tb.unsync(dj_frames(3) + frame(3, b"TKEY", wide) + dj_frames(3)), 0x80),
        "v23-crc": id3(3, tb.unsync(tb.with_crc(3, added + dj_frames(3), 20)), 0xC0),
        "v24": id3(4, dj_frames(4) + frame(4, b"TKEY", b"\3" + key("B♭m\0C".encode())) + bytes(9)),
        "v24-crc": id3(4, tb.with_crc(4, added4 + dj_frames(4), 20), 0x40),
        "v24-footer": id3(4, added4 + dj_frames(4), 0x10),
        "v24-unsync": id3(4, frame(4, b"TKEY", tb.syncsafe(len(wide)) + tb.unsync(wide), 3)),
        "v24-plain-sizes": id3(4, dj_frames(3) + tkey(key(b"o"))),
        "false-extended": id3(3, added + dj_frames(3), 0x40),
        "big-endian": id3(3, frame(3, b"TKEY", b"\1" + utf16("Dm", "be"))),
        "blank": id3(3, tkey(key(b"  ")) + frame(3, b"TXXX", b"\0KEY\0")),
        "duplicates": id3(3, tkey(key(b"")) + tkey(key(b"Em")) + tkey(key(b"G"))),
        "other-fields": id3(3, added + b"".join(others)),
        "junk-in-tag": id3(3, added + frame(3, b"TIT2", b"\0Tone") + b"TALB\0\1\0\0\0\0\0cut"),
        "two-tags": id3(3, added + frame(3, b"TIT2", b"\0Tone")) + id3(4, tkey(key(b"Gm"), 4)),
        "gap": serato + bytes(700),
        "junk": serato + b"left by another tagger",
    }
    return {f"{name}.mp3": tag + audio for name, tag in tags.items()} | {
        "ape.mp3": id3(3, added + texts(3, TXXX=b"MP3GAIN_UNDO\0+001,+001,N")) * done
        + audio
        + tb.ape({b"MP3GAIN_UNDO": b"+001,+001,N"}),
        "trailers.mp3": id3(3, added + texts(3, TCON=b"(0)", TIT2=b"Tone")) * done
        + audio
        + tb.ape({b"Key": key(b"5A"), b"Title": b"Tone"})
        + lyrics
        + ID3V1,
        "free-format.mp3": new + free_format,
        "appended.mp3": new + audio + id3(4, tkey(key(b"Bm"), 4), 0x10),
        "stray-id3.mp3": new + audio[:330] + b"ID3\xbf" + audio[334:],
        "cut.mp3": new + audio[40:-10],
    }


def masking_mp3_files(done: bool) -> dict[str, bytes]:
    """Files whose ID3v2 tag is absent or holds no text, so that programs show another."""

    def from_id3v1(version: int) -> bytes:
        ids = {
            2: "TAL TP1 COM TYE TCO TT2 TRK",
            3: "TALB TPE1 COMM TYER TCON TIT2 TRCK",
            4: "TALB TPE1 COMM TDRC TCON TIT2 TRCK",
        }
        bodies = [b"Live", b"Tr\xedo", b"XXX\0Encore", b"1999", b"(8)", b"Nocturne", b"7"]
        return texts(version, **dict(zip(ids[version].split(), bodies, strict=True))) * done

    audio = tone("mp3", "-b:a 16k -id3v2_version 0 -write_xing 0")
    added, cues = tkey(KEY) * done, frame(3, b"GEOB", b"\0\0\0Serato Markers2\0" + BLOB)
    tags = {
        "id3v1": id3(3, added + from_id3v1(3)) * done,
        "id3v1-empty-v22": id3(2, frame(2, b"TKE", b"\0" + KEY) * done + from_id3v1(2) + bytes(20)),
        "id3v1-empty-v24": id3(4, tkey(KEY, 4) * done + from_id3v1(4) + bytes(20)),
        "id3v1-no-text": id3(3, from_id3v1(3) + cues + tkey(KEY * done)),
        "id3v1-masked-already": id3(3, added + texts(3, TIT2=b"Tone")),
    }
    image = b"\x89PNG" + BLOB
    ape = {
        b"Title": "夜想曲".encode(),
        b"Artist": "Trío\0Guest".encode(),
        b"Album Artist": b"Various",
        b"Year": b"1999-05-04",
        b"Track": b"7/12",
        b"Lyrics": b"La la",
        b"replaygain_track_gain": b"-3.20 dB",
        b"Cover Art (Front)": b"front.png\0" + image,
    }
    from_ape = [
        texts(3, TPE2=b"Various", TPE1=b"Tr\xedo\0Guest", TDRC=b"1999-05-04", USLT=b"XXX\0La la"),
        texts(3, TXXX=b"REPLAYGAIN_TRACK_GAIN\0-3.20 dB"),
        utf16_frame(3, b"TIT2", "夜想曲"),
        texts(3, TRCK=b"7/12", APIC=b"image/png\0\3\0" + image),
    ]
    wide_title = frame(4, b"TIT2", tb.unsync(b"\1" + "夜想曲".encode("utf-16")), 2)
    # As mp3gain leaves a file: TagLib shows only the APE tag, and ffprobe only the ID3v1 tag.
    gain = {b"UNDO": b"+001", b"Title": b"Nocturne"}
    return {f"{name}.mp3": tag + audio + FULL_ID3V1 for name, tag in tags.items()} | {
        "ape-titles.mp3": id3(3, added + b"".join(from_ape)) * done + audio + tb.ape(ape),
        "ape-empty-unsync.mp3": id3(4, (tkey(KEY, 4) + wide_title) * done + bytes(20), 0x80)
        + audio
        + tb.ape({b"Title": ape[b"Title"]}),
        "ape-and-id3v1.mp3": id3(3, added + from_id3v1(3) + texts(3, TXXX=b"UNDO\0+001")) * done
        + audio
        + tb.ape(gain)
        + FULL_ID3V1,
    }


def xiph_files(done: bool) -> dict[str, bytes]:
    def key(old: bytes) -> bytes:
        return KEY if done else old

    def ogg(extension: str, fields: list[bytes], page_count: int = 1) -> bytes:
        codec = "-c:a libopus -b:a 6k -page_duration 50000" if extension == "opus" else "-c:a libvorbis"
        stream, pages = io.BytesIO(tone(extension, codec)), []
        while stream.tell() < len(stream.getvalue()):
            pages.append(OggPage(stream))
        start, end = (b"OpusTags", b"\1binary data") if extension == "opus" else (b"\3vorbis", b"\1")
        return tb.ogg(pages, start + tb.comments(b"vendor \xff", fields) + end, page_count)

    clean, added = tone("flac"), [b"INITIALKEY=" + KEY] * done
    dj = [b"SERATO_MARKERS_V2=YXBwbGljYXRpb24\nAA", b"rating=80", b"Artist=A", b"Artist=B", b"no equals"]
    picture = struct.pack(">II9sI5I", 3, 9, b"image/png", 0, 1, 1, 24, 0, len(BLOB)) + BLOB
    blocks = [(2, b"test" + BLOB), (4, tb.comments(b"vendor", dj + added)), (6, picture), (1, bytes(40))]
    keyed = [b"KEY=" + key(b"8A"), b"InitialKey=" + key(b"Am"), b"KEY=" + FOREIGN]
    from_id3v1 = "ALBUM=Live,ARTIST=Trío,COMMENT=Encore,DATE=1999,GENRE=Jazz,TITLE=Nocturne,TRACKNUMBER=7"
    titles = texts(3, TPE1=b"Tr\xedo", TCON=b"(8)", TXXX=b"Mood\0Calm", COMM=b"eng\0Encore")
    titles += utf16_frame(3, b"TIT2", "夜想曲")
    from_id3v2 = "ARTIST=Trío,COMMENT=Encore,GENRE=Jazz,MOOD=Calm,TITLE=夜想曲"

    def carried(fields: str) -> list[bytes]:
        return fields.encode().split(b",") * done + added

    return {
        "id3v1.flac": tb.flac(clean, [(4, tb.comments(b"vendor", carried(from_id3v1)))]) + FULL_ID3V1,
        "id3-titles.flac": id3(3, titles)
        + tb.flac(clean, [(4, tb.comments(b"", carried(from_id3v2)))] * done),
        "bare.flac": tb.flac(clean, [(4, tb.comments(b"", added))] * done),
        "serato.flac": tb.flac(clean, blocks),
        "keyed.flac": tb.flac(clean, [(4, tb.comments(b"vendor", keyed))]),
        "id3-first.flac": id3(3, tkey(key(b"Cm"))) + tb.flac(clean, blocks) + ID3V1,
        "bare.ogg": ogg("ogg", added),
        "spanning.ogg": ogg("ogg", [*dj, b"COVERART=" + b"A" * 1500, *keyed], 4),
        "bare.opus": ogg("opus", added),
        "keyed.opus": ogg("opus", dj + keyed),
        "shrinks.opus": ogg("opus", [b"INITIALKEY=" + key(b"Am".ljust(600))], 1 if done else 3),
    }


def mp4_files(done: bool) -> dict[str, bytes]:
    def udta(items: bytes, flags: bytes = bytes(4), end: bytes = b"") -> bytes:
        handler = atom(b"hdlr", bytes(8), b"mdirappl", bytes(9))
        return atom(b"udta", atom(b"meta", flags, handler, atom(b"ilst", items), end))

    first, last = tone("m4a", "-b:a 8k -movflags +faststart"), tone("m4a", "-b:a 8k")
    added = freeform(b"initialkey", KEY) * done
    dj = freeform(b"markersv2", BLOB, b"com.serato.dj") + atom(b"covr", tb.data(BLOB, 14))
    dj += atom(b"rate", tb.data(b"80")) + freeform(b"key", b"not ours", b"org.example")
    keyed = freeform(b"KEY", KEY if done else b"1A") + freeform(b"initialkey", KEY if done else b"G# minor")
    in_fragments = "-b:a 8k -frag_duration 100000 -movflags "
    dash, seekable = tone("m4a", in_fragments + "dash+global_sidx"), tone("m4a", in_fragments + "empty_moov")
    return {
        "dash.m4a": tb.fragmented_mp4(dash, udta(added)),
        "dash-sidx-first.m4a": tb.fragmented_mp4(dash, udta(added), index_first=True),
        "fragments.m4a": tb.fragmented_mp4(seekable, udta(dj + added)),
        "bare.m4a": tb.mp4(first, udta(added) * done),
        "index-first.m4a": tb.mp4(first, udta(dj + added, end=atom(b"free", bytes(30)))),
        "index-last.m4a": tb.mp4(last, udta(dj + added)),
        "keyed.m4a": tb.mp4(first, udta(keyed + dj), wide=True),
        "terminated.m4a": tb.mp4(
            first, atom(b"udta", atom(b"name", b"Tone"), udta(added)[8:] * done, bytes(4))
        ),
        "really-m4a.mp3": tb.mp4(last, udta(added)),
    }


def iff_files(done: bool) -> dict[str, bytes]:
    def wav(*chunks: bytes, error: int = 0) -> bytes:
        body = b"WAVE" + b"".join(chunks)
        return b"RIFF" + struct.pack("<I", len(body) + error) + body

    def aiff(*chunks: bytes) -> bytes:
        return chunk(">", b"FORM", tone("aiff")[8:] + b"".join(chunks))

    pcm, new = tone("wav")[12:], chunk("<", b"id3 ", id3(3, tkey(KEY))) * done
    info = chunk("<", b"LIST", b"INFO" + chunk("<", b"INAM", b"Tone\0"))
    odd = chunk("<", b"note", b"odd")
    serato = id3(4, dj_frames(4) + tkey(KEY if done else b"Am", 4))
    wide = tone("wav", "-rf64 always").replace(b"data", new + b"data", 1)

    def carrying(frames: bytes, order: str = "<") -> bytes:
        return chunk(order, b"id3 " if order == "<" else b"ID3 ", id3(3, tkey(KEY) + frames)) * done

    def info_list(**bodies: bytes) -> bytes:
        parts = [chunk("<", name.encode(), body + b"\0") for name, body in bodies.items()]
        return chunk("<", b"LIST", b"INFO" + b"".join(parts))

    titled = carrying(texts(3, TIT2=b"Tone"))
    titles = info_list(INAM="夜想曲".encode(), IART="Trío".encode(), ICRD=b"1999", IENG=b"Ann", ISFT=b"DAW")
    from_titles = texts(3, TXXX=b"ARRANGER\0Ann", TPE1=b"Tr\xedo", TYER=b"1999", TSSE=b"DAW")
    notes = {b"NAME": b"Nocturne", b"AUTH": "Trío".encode(), b"(c) ": b"1999", b"ANNO": b"Encore"}
    from_notes = texts(3, TPE1=b"Tr\xedo", COMM=b"XXX\0Encore", TCOP=b"1999", TIT2=b"Nocturne")
    unpadded = chunk("<", b"LIST", info[8:-1])
    return {
        "info.wav": wav(titles, pcm, carrying(from_titles + utf16_frame(3, b"TIT2", "夜想曲"))),
        "info-latin1.wav": wav(pcm, info_list(IART=b"Tr\xedo"), carrying(texts(3, TPE1=b"Tr\xedo"))),
        "empty-id3.wav": wav(pcm, titled or chunk("<", b"id3 ", b""), info),
        "zeroed-id3.wav": wav(pcm, new or chunk("<", b"id3 ", bytes(31))),
        "no-pad.wav": wav(unpadded if done else unpadded[:-1], pcm, titled),
        "space-pad.wav": wav(odd[:-1] + b" ", pcm, new),
        "text.aiff": aiff(*(chunk(">", *note) for note in notes.items()), carrying(from_notes, ">")),
        "bare.wav": wav(pcm, new),
        "serato.wav": wav(info, chunk("<", b"ID3 ", serato), pcm),
        "odd.wav": wav(odd, pcm, info, odd if done else odd[:-1], titled),
        "short-size.wav": wav(pcm, new, error=0 if done else -8),
        "trailer.wav": wav(pcm, new) + ID3V1,
        "rf64.wav": wide[:20] + struct.pack("<Q", len(wide) - 8) + wide[28:],
        "bare.aiff": aiff(chunk(">", b"ID3 ", id3(3, tkey(KEY))) * done),
        "serato.aiff": aiff(chunk(">", b"NAME", b"odd"), chunk(">", b"ID3 ", serato)),
    }


def sound(path: Path) -> bytes:
    decode: list[str | Path] = [*FFMPEG, "-i", path, "-map", "0:a", "-f", "s16le", "-"]
    return subprocess.run(decode, check=True, capture_output=True).stdout


def main() -> None:
    for done, folder in enumerate(("before", "after")):
        (OUT / folder).mkdir(parents=True, exist_ok=True)
        for files in (mp3_files, masking_mp3_files, xiph_files, mp4_files, iff_files):
            for name, content in files(bool(done)).items():
                (OUT / folder / name).write_bytes(content)
    for path in sorted((OUT / "after").iterdir()):
        before = OUT / "before" / path.name
        # ffmpeg reads no free-format MP3, and a WAV file only once its pad byte is there.
        if path.name != "free-format.mp3":
            assert (
                sound(path) == sound(OUT / "before/bare.wav" if path.name == "no-pad.wav" else before) != b""
            )
        harm = [words for is_harm, words in tag_readers.differences(before, path) if is_harm]
        assert not harm, harm
        # mutagen does not read RF64, QuickTime's terminator or free-format MP3, and goes by a file's name.
        if path.name not in ("rf64.wav", "terminated.m4a", "free-format.mp3", "really-m4a.mp3"):
            tags = dict(mutagen.File(path).tags)
            field = tags.get("TKEY") or tags.get("initialkey") or tags["----:com.apple.iTunes:initialkey"]
            assert field[0] in (KEY, KEY.decode()), path


if __name__ == "__main__":
    main()
