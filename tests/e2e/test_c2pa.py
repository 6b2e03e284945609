"""Content Credentials, checked both ways against the reference implementation."""

import datetime
import json
import stat
import subprocess
from types import SimpleNamespace

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec, ed25519, rsa

from support.images import jpeg, png

IMAGES = {"png": png(), "jpeg": jpeg()}
KEYS = {
    "es256": lambda: ec.generate_private_key(ec.SECP256R1()),
    "es384": lambda: ec.generate_private_key(ec.SECP384R1()),
    "es512": lambda: ec.generate_private_key(ec.SECP521R1()),
    "ps256": lambda: rsa.generate_private_key(65537, 2048),
    "ed25519": ed25519.Ed25519PrivateKey.generate,
}
CASES = [("jpeg", "es256"), *(("png", algorithm) for algorithm in KEYS)]


def certificate(name, key, issuer, issuer_key, purpose):
    def subject(text):
        return x509.Name.from_rfc4514_string(f"CN={text},O=Example")

    is_root = purpose is None
    now, day = datetime.datetime.now(datetime.timezone.utc), datetime.timedelta(days=1)
    builder = (
        x509.CertificateBuilder(subject(issuer), subject(name), key.public_key(), 1 + is_root)
        .not_valid_before(now - day)
        .not_valid_after(now + day)
        .add_extension(x509.BasicConstraints(is_root, None), True)
        .add_extension(x509.KeyUsage(True, *[False] * 4, is_root, *[False] * 3), True)
        .add_extension(x509.SubjectKeyIdentifier.from_public_key(key.public_key()), False)
        .add_extension(x509.AuthorityKeyIdentifier.from_issuer_public_key(issuer_key.public_key()), False)
    )
    if purpose:
        builder = builder.add_extension(x509.ExtendedKeyUsage([purpose]), False)
    return builder.sign(issuer_key, hashes.SHA256()).public_bytes(serialization.Encoding.PEM)


def credentials(folder, algorithm="es256", purpose=x509.ExtendedKeyUsageOID.EMAIL_PROTECTION):
    root_key, key = KEYS["es256"](), KEYS[algorithm]()
    files = SimpleNamespace(root=folder / "root.pem", chain=folder / "chain.pem", key=folder / "key.pem")
    files.root.write_bytes(certificate("Root", root_key, "Root", root_key, None))
    files.chain.write_bytes(certificate("Reviewer", key, "Root", root_key, purpose))
    form = (serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    files.key.write_bytes(key.private_bytes(*form))
    return files


def sign_with(assay, files):
    assay.set("c2pa.certificate_file", files.chain)
    assay.set("c2pa.key_file", files.key)


def saved(path, content):
    path.write_bytes(content)
    return path


def change_one_byte(path):
    content = bytearray(path.read_bytes())
    content[-3] ^= 1
    path.write_bytes(content)


def codes(report):
    return [failure["code"] for failure in report["failures"]]


@pytest.fixture
def peer(node_package):
    def run(*arguments, **options):
        flags = [f"--{name}={value}" for name, value in options.items()]
        command = ["node", node_package("c2pa") / "peer.js", *arguments, *flags]
        return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True, timeout=60).stdout)

    return run


@pytest.mark.parametrize("kind, algorithm", CASES)
def test_the_peer_trusts_what_we_sign(assay, peer, tmp_path, kind, algorithm):
    files = credentials(tmp_path, algorithm)
    sign_with(assay, files)
    shot = saved(tmp_path / f"shot.{kind}", IMAGES[kind])
    assay.run("c2pa", "sign", shot, "--source", "screen", "--title", "結帳")

    verdict = peer("verify", tmp_path / f"shot.signed.{kind}", f"image/{kind}", anchors=files.root)
    assert verdict == {"state": "trusted", "failures": [], "title": "結帳"}


@pytest.mark.parametrize("kind, algorithm", CASES)
def test_we_trust_what_the_peer_signs(assay, peer, tmp_path, kind, algorithm):
    files, signed = credentials(tmp_path, algorithm), tmp_path / f"signed.{kind}"
    peer("sign", saved(tmp_path / f"shot.{kind}", IMAGES[kind]), f"image/{kind}", output=signed,
         chain=files.chain, key=files.key, algorithm=algorithm, padding=150_000)

    report = assay.json("c2pa", "verify", signed)
    assert (report["state"], report["title"]) == ("valid", "From the peer")
    assert report["signer"] == "Reviewer, Example"
    assert any("revoked" in text for text in report["not_checked"])
    assay.run("c2pa", "verify", signed, "--require-trusted", status=1)
    assay.set("c2pa.trust_anchors_file", files.root)
    assert assay.json("c2pa", "verify", signed, "--require-trusted")["state"] == "trusted"

    change_one_byte(signed)
    assert codes(assay.json("c2pa", "verify", signed, status=1)) == ["assertion.dataHash.mismatch"]


@pytest.mark.parametrize("kind", IMAGES)
def test_both_notice_one_changed_byte(assay, peer, tmp_path, kind):
    shot, signed = saved(tmp_path / "shot", IMAGES[kind]), tmp_path / f"out.{kind}"
    long_title = "x" * 70_000  # so that a JPEG needs two segments
    assay.run("c2pa", "sign", shot, "--output", signed, "--title", long_title)
    assert peer("verify", signed, f"image/{kind}")["state"] == "valid"

    change_one_byte(signed)
    assert "assertion.dataHash.mismatch" in peer("verify", signed, f"image/{kind}")["failures"]
    assert assay.json("c2pa", "verify", signed, status=1)["state"] == "invalid"


def test_a_certificate_on_a_revocation_list_is_not_trusted(assay, tmp_path):
    files, shot = credentials(tmp_path), saved(tmp_path / "shot.png", png())
    sign_with(assay, files)
    assay.run("c2pa", "sign", shot)
    assay.set("c2pa.trust_anchors_file", files.root)
    signer = x509.load_pem_x509_certificate(files.chain.read_bytes())
    for serial, state in ((signer.serial_number + 1, "trusted"), (signer.serial_number, "invalid")):
        day = signer.not_valid_before
        revoked = x509.RevokedCertificateBuilder().serial_number(serial).revocation_date(day).build()
        listing = x509.CertificateRevocationListBuilder(signer.issuer, day, signer.not_valid_after)
        pem = listing.add_revoked_certificate(revoked).sign(KEYS["es256"](), hashes.SHA256())
        files.root.write_bytes(files.root.read_bytes() + pem.public_bytes(serialization.Encoding.PEM))
        report = assay.json("c2pa", "verify", tmp_path / "shot.signed.png", status=None)
        assert report["state"] == state
        assert any("revoked" in text for text in report["not_checked"]) == (state == "trusted")
    assert codes(report) == ["signingCredential.revoked"]


def test_other_files_get_a_sidecar(assay, peer, tmp_path):
    recording = saved(tmp_path / "session.webm", b"\x1a\x45\xdf\xa3" + bytes(200))
    sidecar = tmp_path / "session.webm.c2pa"
    assert assay.json("c2pa", "verify", recording, status=1)["state"] == "unsigned"

    assay.run("c2pa", "sign", recording, "--source", "screen")
    assert assay.json("c2pa", "verify", recording)["manifest"] == "sidecar"
    assert peer("verify", recording, "video/webm", sidecar=sidecar)["state"] == "valid"

    change_one_byte(recording)
    assert peer("verify", recording, "video/webm", sidecar=sidecar)["state"] == "invalid"
    assert assay.json("c2pa", "verify", recording, status=1)["state"] == "invalid"


def test_we_accept_the_peers_sidecar(assay, peer, tmp_path):
    files, output, sidecar = credentials(tmp_path), tmp_path / "out.png", tmp_path / "manifest"
    peer("sign", saved(tmp_path / "shot.png", png()), "image/png", output=output, sidecar=sidecar,
         chain=files.chain, key=files.key, algorithm="es256")
    assert assay.json("c2pa", "verify", output, "--sidecar", sidecar)["state"] == "valid"


def test_an_edit_of_our_image_is_judged_by_its_last_manifest(assay, peer, tmp_path):
    files, edited = credentials(tmp_path), tmp_path / "edited.jpg"
    assay.run("c2pa", "sign", saved(tmp_path / "shot.jpg", jpeg()), "--source", "screen")
    peer("sign", tmp_path / "shot.signed.jpg", "image/jpeg", output=edited, intent="edit",
         chain=files.chain, key=files.key, algorithm="es256")

    report = assay.json("c2pa", "verify", edited)
    assert (report["state"], report["signer"]) == ("valid", "Reviewer, Example")
    assert any("ingredients" in text for text in report["not_checked"])


def test_the_generated_certificate_is_private_kept_and_labelled_untrusted(assay, tmp_path):
    first = assay.json("c2pa", "sign", saved(tmp_path / "a.png", png()))
    generated = assay.data / "c2pa-untrusted.pem"
    content = generated.read_bytes()
    assay.run("c2pa", "sign", saved(tmp_path / "b.png", png()))

    assert first["state"] == "valid" and first["signer"].startswith("Untrusted")
    assert generated.read_bytes() == content
    assert stat.S_IMODE(generated.stat().st_mode) == 0o600


def test_bad_input_is_refused_with_its_cause(assay, tmp_path):
    def refusal(*arguments):
        return assay.run("c2pa", *arguments, status=2).stderr

    shot = saved(tmp_path / "shot.png", png())
    assay.run("c2pa", "sign", shot)
    assert "already exists" in refusal("sign", shot)
    assert "already signed" in refusal("sign", tmp_path / "shot.signed.png")
    assert "cut short" in refusal("sign", saved(tmp_path / "cut.jpg", jpeg()[:-2]))

    sign_with(assay, credentials(tmp_path, purpose=x509.ExtendedKeyUsageOID.SERVER_AUTH))
    assert "extended key usage" in refusal("sign", shot)
    assay.set("c2pa.trust_anchors_file", tmp_path / "key.pem")
    assert "no trust anchor" in refusal("verify", shot)
    assert shot.read_bytes() == png()


def test_a_version_1_claim_from_another_tool_is_valid(assay, shared_data):
    report = assay.json("c2pa", "verify", shared_data / "samples/c2pa-claim-v1-ps256.jpg")
    assert (report["state"], report["title"]) == ("valid", "C.jpg")
