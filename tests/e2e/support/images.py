"""The smallest real images."""

import struct
import zlib


def png(shade=128):
    def chunk(kind, content):
        checksum = struct.pack(">I", zlib.crc32(kind + content))
        return struct.pack(">I", len(content)) + kind + content + checksum

    header = struct.pack(">IIBBBBB", 8, 8, 8, 0, 0, 0, 0)
    pixels = zlib.compress((b"\0" + bytes([shade]) * 8) * 8)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", pixels) + chunk(b"IEND", b"")


def jpeg():
    """One grey block."""
    one_code = b"\x01" + bytes(16)
    segments = {
        0xE0: b"JFIF\0\x01\x01\0\0\x01\0\x01\0\0",
        0xDB: b"\0" + b"\x01" * 64,
        0xC0: struct.pack(">BHHB", 8, 8, 8, 1) + b"\x01\x11\0",
        0xC4: b"\x00" + one_code + b"\x10" + one_code,
        0xDA: b"\x01\x01\0\0\x3f\0",
    }
    framed = [struct.pack(">BBH", 0xFF, marker, len(data) + 2) + data for marker, data in segments.items()]
    return b"\xff\xd8" + b"".join(framed) + b"\x3f\xff\xd9"
